/* Reads the callers of a lane's MPI calls straight from its events. Where a trace has no other
 * functions, that tells as much as its function stack, which takes far longer to make. */
#pragma once

#include "trace/framer.h"

/* Set the track of `rows` and leave the rest zero. */
typedef struct {
    EventRows rows;
    size_t next;
    Context context;
    size_t ready; /* the rows up to this one have their `contexts` */
    Text contexts[BLOCK_ROWS];
} CallerReader;

/* Those of the first call that is entered at the time, or NULL if none is. Times must not fall.
 * The framer is one for the function stack. */
const Snapshot *caller_reader_at(CallerReader *reader, Framer *framer, Time time);
