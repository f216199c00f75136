/* The critical path: backwards from the end, crossing over to whoever ended each wait. */
#pragma once

#include "analysis/waits.h"

typedef struct {
    LaneId lane;
    Time from, to;
} Leg;

typedef ARRAY(Leg) Path;

/* Covers the window, in time order, with no gap or overlap, unless it is stopped. The caller frees
 * it. */
Path path_of(const Trace *trace, const Waits *waits, Window window, Work *work);
