/* The turns of a run's main loop. */
#pragma once

#include "trace/trace.h"

typedef struct Iterations {
    Time *edges; /* count + 1 of them, rising: iteration i, from 0, lasts from edge i to the next */
    size_t count; /* 0 for a run with no loop */
    /* For people: what marks them, such as "MPI_Allreduce at solver.c:52", or why there are none.
     */
    const char *marker;
    const char *asked; /* the marker that was asked for, or NULL */
} Iterations;

/* How many of the edges lie at or before the time: inside the loop, the iteration's number. */
size_t iterations_begun(const Iterations *iterations, Time time);
/* How many of them overlap the window. */
size_t iterations_in(const Iterations *iterations, Window window);
/* NULL unless they have been looked for by that marker. */
const Iterations *iterations_known(const Trace *trace, const char *marker);
/* The marker is the name of a call or a function; NULL chooses one. The result is the cache's.
 * Returns NULL after a failure, which a run without a loop is not. */
const Iterations *iterations_of(const Trace *trace, const char *marker, Work *work, Error *error);
