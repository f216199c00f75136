/* Nests states as they are read, which saves storing their changes first. That is a bet that they
 * come in order and that nothing later in the file alters them. If it is lost, the builder fails
 * with `again` set, and the input has to be read once more without betting. */
#pragma once

#include "load/replay.h"

struct Eager {
    Replay replay;
    Nest nest;
};

/* Sets track->eager if the bet is on. */
void eager_begin(Builder *builder, Track *track);
void eager_lose(Builder *builder);
/* Returns false if the states nest too deeply. */
bool eager_end(Builder *builder, Track *track);
/* For a load that failed. */
void eager_discard(Trace *trace);
