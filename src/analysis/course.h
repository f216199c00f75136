/* What some lanes did together in each of many equal parts of a window. */
#pragma once

#include "analysis/useful.h"

typedef struct {
    float useful, idle; /* shares of the part; the rest is in MPI or in a runtime */
    Name name;          /* with the most time, or NO_NAME */
} CoursePart;

typedef struct {
    const Trace *trace;
    const UsefulTracks *useful; /* NULL if only the names are wanted */
    TypeId named;               /* the type of the names, whose tracks are made; or NO_TYPE */
    Window window;
    size_t parts;
    size_t most_lanes; /* so many, evenly spread, stand for all */
} CoursePlan;

/* The tracks are useful ones, if there are such. The caller frees the parts, which mean nothing
 * after a stop. */
CoursePart *course_of(const CoursePlan *plan, const TrackList *tracks, Work *work);
