/* Which time is useful, and on which lanes, by the roles that the parser gave to the states. */
#pragma once

#include "trace/index.h"
#include "trace/work_tracks.h"

/* The tracks on which useful time is measured: one for each selected lane that is there to work.
 * The streams of a GPU share one, and so do threads that take turns on a CPU. */
typedef struct {
    const Trace *trace;
    TypeId type;      /* of the first */
    bool outside_mpi; /* the trace records no computing, so useful is what is not MPI */
    bool by_cpu;      /* each is of a CPU */
    TrackList tracks;
    size_t hosts; /* so many come first; the rest are of devices */
} UsefulTracks;

/* A lane's time in a window. */
typedef struct {
    Time useful;
    Time unobserved; /* with tracing off */
    Time hidden_mpi; /* in MPI calls that are not recorded one by one */
} LaneTime;

/* Makes the MPI tracks if they come from events. */
USE_RESULT bool mpi_prepare(const Trace *trace, Work *work, Error *error);

/* Fails if nothing is known to be complete, so that no share of any time can be given. */
USE_RESULT bool useful_can_tell(const Trace *trace, Error *error);
/* Fails as unavailable if the trace cannot tell. It must be freed even then. */
USE_RESULT bool useful_find(UsefulTracks *useful, const Trace *trace, const Selection *selection,
                            Work *work, Error *error);
void useful_free(UsefulTracks *useful);
/* Whether the lanes run tasks or kernels that a runtime hands to them. */
bool useful_are_workers(const UsefulTracks *useful);
/* Those of the hosts or of the devices. The result owns nothing. */
UsefulTracks useful_side(const UsefulTracks *useful, bool devices);
/* The states that say what the lane does, whether or not it ever computes; or NULL. */
Track *useful_states(const UsefulTracks *useful, LaneId lane);

/* For the innermost state, or NO_NAME where there is none. */
bool useful_is(const UsefulTracks *useful, const Track *track, Name name);
/* The name's role, except that the gaps between MPI calls count as computing, and those between
 * other derived states as idle. */
Role useful_apparent_role(const Trace *trace, Name name);
/* `near` is a row to search from, and is left at the end of the window. The tally is left clear. */
LaneTime useful_time(const UsefulTracks *useful, const Track *track, Window window, size_t *near,
                     Tally *tally);
/* The useful share of each of `parts` equal parts of the window, over at most `most` evenly spread
 * lanes. */
void useful_over_time(const UsefulTracks *useful, Window window, size_t parts, size_t most,
                      Work *work, float *shares);
