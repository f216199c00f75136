/* An outer loop that has no calls of its own, and shows only in how long the turns compute. */
#pragma once

#include "analysis/loop.h"

/* `computing` has a time for each turn, and then that after the last. Returns the turns with which
 * the outer loop's begin, and then the one after its end; or nothing. The caller frees them. */
Ids rhythm_find(const Times *computing);
/* Whether the other times, one for each turn, rise and fall with it by at least half as much. */
bool rhythm_shows_in(const Times *computing, const Times *other);
