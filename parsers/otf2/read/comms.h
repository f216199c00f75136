/* MPI's communicators. A record counts ranks within its communicator, and we in the world. */
#pragma once

#include "parsers/otf2/read/archive.h"

void comms_begin(Archive *archive);
/* Adds them to the trace. */
void comms_end(const Archive *archive);

/* NULL unless the id is that of a communicator of MPI. */
Comm *comms_find(const Archive *archive, OTF2_CommRef id);
/* The world rank that `own` means by `peer`, or NO_RANK if there is none. */
int32_t comms_peer(const Archive *archive, const Comm *comm, int32_t own, uint32_t peer);
/* Tells that the rank has a collective on it. */
void comms_use(Comm *comm, int32_t rank);
