/* The rows of a track that overlap a window: first those that are carried into it from before, and
 * then those that begin in it. */
#pragma once

#include "trace/selection.h"

typedef ARRAY(uint64_t) RowList;

/* The members can be read as they are, until overlap_next begins to use them up. */
typedef struct {
    RowList carried;   /* in rising order, so states come outermost first */
    size_t passed;     /* how many of those are behind us */
    size_t first, end; /* the rows that begin in the window */
} Overlap;

/* For states, and for the steps of a counter. */
Overlap overlap_of_intervals(const Track *track, Window window);
/* The same for states at their recorded lengths, if those that are crossed keep them. */
Overlap overlap_of_recorded(const Track *track, Window window);
/* As the first, where the point at the start of the window is known. */
Overlap overlap_from_point(const Track *track, TrackPoint point, Window window);
/* An event takes no time, so none is carried and there is nothing to free. */
Overlap overlap_of_events(const Track *track, Window window);
/* A message is carried if it arrives at or after the start of the window. */
Overlap overlap_of_messages(const Track *track, Window window);
void overlap_free(Overlap *overlap);

/* A state and all that are around it, outermost first; none for NO_ROW. The caller frees them. */
RowList overlap_stack(const Track *track, size_t top);

static inline bool overlap_next(Overlap *overlap, size_t *row)
{
    if (RARELY(overlap->passed < overlap->carried.count)) {
        *row = overlap->carried.at[overlap->passed++];
        return true;
    }
    *row = overlap->first++;
    return *row < overlap->end;
}

/* Passes over all rows before this one, such as those inside a state. */
static inline void overlap_skip_to(Overlap *overlap, size_t row)
{
    while (overlap->passed < overlap->carried.count && overlap->carried.at[overlap->passed] < row)
        overlap->passed++;
    overlap->first = MAX(overlap->first, row);
}
