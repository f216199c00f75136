/* What the hardware counters say of a lane's computing. */
#pragma once

#include "analysis/diagnosis/finding.h"

/* Over the lane's bursts in the window. */
Effort effort_of(const Trace *trace, LaneId lane, Window window, Work *work);
