/* Puts the lanes in order and gives each a name of its own. */
#pragma once

#include "trace/trace.h"

/* Fills trace->order, ranks and the lanes' names, depths, positions and extents. */
void lanes_finish(Trace *trace, Work *work);
/* Again, after ranks have changed. */
void lanes_count_ranks(Trace *trace);
