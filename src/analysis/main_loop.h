/* Chooses the main loop among those on which a few ranks agree. */
#pragma once

#include "analysis/loop.h"

/* Each track has the calls of one rank. `wanted` has the marker's names, or is NULL to choose one.
 * Returns the edges of the turns, which the caller frees, and describes the marker. If there is no
 * loop, it returns none and says why. */
Times main_loop_find(const Trace *trace, const TrackList *tracks, Window part, const Ids *wanted,
                     Work *work, Buffer *words);
