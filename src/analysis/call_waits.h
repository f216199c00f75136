/* Goes through one lane's calls once its messages and collectives are matched. It charges the
 * requests to the waits and probes that they held up, and lists the calls that nothing explains. */
#pragma once

#include "analysis/wait_search.h"

/* The requests are the lane's, in the order in which they become ready. */
void call_waits_find(const WaitSearch *search, LaneId lane, const Requests *requests, Found *found);
