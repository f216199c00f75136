/* Which of the records on one side of a window can go without changing how the window looks.
 *
 * This follows entries and exits as Nest does, but cannot use it. Nest makes packed states of a
 * whole track; this picks among the raw records of one side, whose frames may begin or end out of
 * sight, and among event lines that become frames only later. */
#pragma once

#include "load/record.h"

/* The records are of one track, in time order, and there is at least one. Those that are not
 * needed are freed and set to NULL. `entered` has the names of the frames that may be open at the
 * end of the window. */
void forget_unneeded(const Trace *trace, Record **records, size_t count, bool after,
                     const Dict *entered);
