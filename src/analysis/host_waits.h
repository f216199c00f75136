/* Where helper threads make the calls, a rank's first thread stands for them; see Trace.offloads.
 */
#pragma once

#include "analysis/waits.h"

/* The waits between the first threads, without those that end while that thread still computes. Its
 * `calls` are all the states of those threads, and NULL for other lanes. */
Waits host_waits_of(const Trace *trace, const Waits *waits, Work *work);
void host_waits_free(Waits *hosts);
/* What a first thread did, once the Activity is made. NULL for any other lane. */
Track *host_waits_states(const Trace *trace, LaneId id);
