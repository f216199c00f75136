/* The critical path: backwards from the end, crossing over to whoever ended each wait. */
#pragma once

#include "analysis/waits.h"

/* A time for which the path stays on one lane. */
typedef struct {
    LaneId lane;
    Time from, to;
} PathSegment;

typedef ARRAY(PathSegment) CriticalPath;

/* Covers the window, in time order, with no gap or overlap, unless it is stopped. The caller frees
 * it. */
CriticalPath path_of(const Trace *trace, const Waits *waits, Window window, Work *work);
