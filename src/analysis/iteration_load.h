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
/* Where collectives are offloaded, a host looks busy while it waits. So the slowest becomes the
 * selected rank that the others wait for longest, in each iteration that has waits. */
void iteration_loads_blame(IterationLoad *loads, const Time *edges, size_t count,
                           const Trace *trace, const Selection *selection, Work *work);
