/* Waiting that a lane does by testing again and again. Only the time inside the tests counts: what
 * lies between them may be work. */
#pragma once

#include "analysis/wait_search.h"

/* Makes the states that have the tests which the tracer only sums up. */
USE_RESULT bool polling_prepare(const Trace *trace, Work *work, Error *error);
/* The requests are the lane's, in the order in which they become ready. */
void polling_find_waits(const WaitSearch *search, LaneId lane, const Requests *requests,
                        Found *found);
