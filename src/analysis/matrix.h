/* The communication matrix: the messages and bytes from each sender to each receiver. */
#pragma once

#include "trace/trace.h"

typedef struct {
    uint64_t key;    /* orders the entries by sender and then by receiver */
    LaneId from, to; /* by rank, these are any lanes of the two ranks */
    uint64_t count;
    uint64_t sized; /* how many have a known size; the figures below are of those alone */
    Wide bytes;
    int64_t smallest, largest;
} MatrixEntry;

typedef ARRAY(MatrixEntry) Matrix;

/* Of the tracks' messages that overlap the window and have an end on a selected lane. Ends go by
 * rank unless `by_lane`. A stop leaves it empty. The caller frees it. */
Matrix matrix_of(const Trace *trace, const TrackList *tracks, const Selection *selection,
                 bool by_lane, Work *work);
