/* Finds the tracks that say when a lane computes and when it calls MPI, by the roles of their
 * states. Those that are derived must have been made. */
#pragma once

#include "trace/trace.h"

/* Whether some state of the track has a role in that range, also in the part that was not kept. */
bool track_has_role(const Trace *trace, const Track *track, Role first, Role last);
/* The lane's track of MPI calls, or NULL. */
Track *mpi_track(const Trace *trace, LaneId lane);

/* The type whose states are the program's own functions, or NO_TYPE. */
TypeId function_stack_type(const Trace *trace);

/* Of the types in which the producer records computing, only those of the best priority count.
 * Returns false if there are none. */
bool computing_priority(const Trace *trace, int *priority);
/* NULL unless the lane is there to work. */
Track *computing_track(const Trace *trace, LaneId lane, int priority);

/* For the innermost state of such a track, which is NO_NAME where there is none. In a trace that
 * records no computing, that is whatever lies `outside_mpi`. */
static inline bool computing_is(bool outside_mpi, const Type *type, Name name, Role role)
{
    return outside_mpi ? !name || name == type->gap || (!type->inside_mpi && role < ROLE_IDLE)
                       : role == ROLE_COMPUTE;
}
/* Whether functions are known only as the callers of MPI calls. */
bool has_only_callers(const Trace *trace);
