/* Which time is useful, and on which lanes, by the roles that the parser gave to the states. */
#pragma once

#include "trace/index.h"
#include "trace/trace.h"

/* The tracks on which useful time is measured. */
typedef struct {
    const Trace *trace;
    bool outside_mpi; /* the trace records no computing, so useful is what is not MPI */
    TrackList tracks; /* one for each selected lane that ever computes */
} UsefulTracks;

/* Makes the MPI tracks if they come from events. */
USE_RESULT bool mpi_prepare(const Trace *trace, Work *work, Error *error);
/* The lane's track of MPI calls, or NULL. */
Track *mpi_track(const Trace *trace, LaneId lane);

/* Fails if nothing is known to be complete, so that no share of any time can be given. */
USE_RESULT bool useful_can_tell(const Trace *trace, Error *error);
/* Fails as unavailable if the trace cannot tell. It must be freed even then. */
USE_RESULT bool useful_find(UsefulTracks *useful, const Trace *trace, const Selection *selection,
                            Work *work, Error *error);
void useful_free(UsefulTracks *useful);

/* For the innermost state, or NO_NAME where there is none. */
bool useful_is(const UsefulTracks *useful, const Track *track, Name name);
/* The name's role, except that the gaps between MPI calls count as computing, and those between
 * other derived states as idle. */
Role useful_apparent_role(const Trace *trace, Name name);
/* `near` is a row to search from, and is left at the end of the window. The tally is left clear. */
Time useful_time(const UsefulTracks *useful, const Track *track, Window window, size_t *near,
                 Tally *tally);
/* The useful share of each of `parts` equal parts of the window, over at most `most` evenly spread
 * lanes. */
void useful_over_time(const UsefulTracks *useful, Window window, size_t parts, size_t most,
                      Work *work, float *shares);
