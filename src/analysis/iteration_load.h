/* How well each iteration uses the lanes. */
#pragma once

#include "analysis/efficiency.h"

typedef struct {
    bool known; /* some lane computes in it */
    double parallel, balance;
    LaneId slowest; /* it computes longest; of equals, the first */
} IterationLoad;

/* One for each window between two of the `count + 1` edges, with the figures that efficiency_of
 * gives for that window, but in one pass over the lanes. The caller frees them. */
IterationLoad *iteration_loads(const UsefulTracks *useful, const Time *edges, size_t count,
                               Work *work);
