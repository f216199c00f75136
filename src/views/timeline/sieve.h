/* --where on the timeline. It is asked of the states that are drawn, with the columns of the states
 * view. Those that pass are copied to tracks of their own, which last for one drawing. */
#pragma once

#include "views/timeline/drawing.h"

typedef struct {
    Pool pool;
    TrackList tracks;
} Sieve;

/* Puts such tracks in the place of the timeline's, if there is a condition. The sieve must be
 * ended even if this fails. */
USE_RESULT bool sieve_begin(Sieve *sieve, Timeline *timeline);
/* Gives the timeline and its bands the trace's own tracks again. */
void sieve_end(Sieve *sieve, Timeline *timeline);
