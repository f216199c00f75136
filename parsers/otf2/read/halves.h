/* Keeps the sends and receives of each location, packed, until all are known and can be paired. */
#pragma once

#include "parsers/otf2/read/visit.h"

/* Sends are in time order, and receives in runs by sender. */
enum {
    HALF_TIME,
    HALF_EARLIER, /* by so much its call was entered, or its receive posted */
    HALF_COMM,    /* the place of its definition */
    HALF_TAG,
    HALF_BYTES,
    HALF_LINE, /* of the record that has posted it */
    HALF_PEER, /* of a send. Of a receive: one more than its request if it was posted elsewhere */
    HALF_COLUMNS,
};

void halves_listen(OTF2_EvtReaderCallbacks *callbacks);
void halves_begin_visit(Visit *visit);
void halves_end_visit(Visit *visit);
void halves_discard(Location *location);

void halves_post(Visit *visit, Posting posting);
/* NULL, with a problem, unless MPI has such a communicator. */
Comm *halves_comm(Visit *visit, OTF2_CommRef id);
/* Those of a record inside a call become fields of the call. */
void halves_keep_attributes(Visit *visit, const OTF2_AttributeList *attributes);
