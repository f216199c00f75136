/* Random traces of four ranks, in time order. Their times are a few nanoseconds apart, and often
 * equal. The caller frees the buffer. */
#pragma once

#include "tests/unit/fixture.h"

enum { SAMPLE_RANKS = 4 };

typedef Buffer Sampler(Dice *dice, size_t records);

/* Flat states with gaps, functions, MPI calls, counters and messages. */
Buffer sample_paraver(Dice *dice, size_t records);
/* Nested, replaced and open states, variables, events and links. */
Buffer sample_paje(Dice *dice, size_t records);
/* Recursive calls, some unclosed, stray or open, and other lines. */
Buffer sample_mpich(Dice *dice, size_t records);
/* X and B with E in two categories, instants, counters, flows and arguments, in no order. */
Buffer sample_chrome(Dice *dice, size_t records);
Buffer sample_frss(Dice *dice, size_t records);
