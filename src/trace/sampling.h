/* Reads a lane's sampled stacks as states, whose lengths are estimates.
 *
 * A sample stands for the time since its lane's previous one. Extrae takes none inside MPI calls,
 * so their time is left out. Nor does it while a thread sleeps or sampling is off, so a sample that
 * comes after a long pause stands only for the usual time between two. */
#pragma once

#include "trace/framer.h"

/* By lane: the usual time between two samples, or 0 if it is not known. The caller frees them. */
Time *sampling_periods(const Trace *trace, Work *work);
/* Counts the rows of events as done. A stop leaves the states incomplete. */
void sampling_read(Framer *framer, const Track *events, Time period, Track *states);
/* The type of the sampled stacks if they say more of the program than the traced calls do, else
 * NO_TYPE. They do not if only helpers are sampled, such as those that read uncore counters. */
TypeId sampling_leading_type(const Trace *trace, Work *work);
