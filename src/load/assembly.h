/* Makes finished tracks out of piles. The pieces of one track are nested and packed at once: all
 * that one hands to the next is its number of rows and the states that outlast it. */
#pragma once

#include "base/varint.h"
#include "load/pieces.h"

/* An item's key is its time. Its other columns are, for
 *   a state:   the length, the name, the flags as its link, the detail, and extra fields;
 *   an event:  its text as the name, and extra fields;
 *   a counter: the bits of the value as the second;
 *   a message: the length, the name, the receiving lane as its link, and see assembly_add_sizes. */
typedef struct {
    LaneId lane;
    TypeId type;
    Time shift; /* is added to its times */
} TrackPlan;

/* May change the items of a piece before they become rows. It runs on all threads at once. */
typedef void PiecePreparer(void *context, const TrackPlan *plan, Piece *piece);

/* `plans` has one for each pile. The builder must know the extent of the trace and what to keep.
 * States that cross keep their length, and that is no problem. */
void assembly_make_tracks(Builder *builder, WholePile *piles, const TrackPlan *plans, size_t count,
                          PiecePreparer *prepare, void *context);

/* Begins the bytes of a message's item, if it has any, from those columns of its row that its flags
 * tell of. Its extra fields follow. */
static inline void assembly_add_sizes(Buffer *bytes, const int64_t *row)
{
    varint_add(bytes, (uint64_t)row[MESSAGE_FLAGS]);
    varint_add(bytes, (uint64_t)zigzag(row[MESSAGE_BYTES]));
    varint_add(bytes, (uint64_t)zigzag(row[MESSAGE_TAG]));
    for (int i = MESSAGE_ASKED_SEND; row[MESSAGE_FLAGS] & HAS_LOGICAL && i < MESSAGE_TIMES; i++)
        varint_add(bytes, (uint64_t)zigzag(row[i]));
}
