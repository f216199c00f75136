/* The critical path: backwards from the end, crossing over to whoever ended each wait. */
#pragma once

#include "analysis/waits.h"

/* A time for which the path stays on one lane. */
typedef struct {
    LaneId lane;
    Time from, to;
} PathSegment;

typedef ARRAY(PathSegment) CriticalPath;

/* The waits that the path rests on, or NULL with the reason why it cannot be told. */
const Waits *path_waits(const Trace *trace, Work *work, Error *error);
/* Covers the window, in time order, with no gap or overlap, unless it is stopped. The caller frees
 * it. */
CriticalPath path_of(const Trace *trace, const Waits *waits, Window window, Work *work);
