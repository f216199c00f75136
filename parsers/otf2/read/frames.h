/* Regions that are entered and left, and the collectives that those of MPI take part in. */
#pragma once

#include "parsers/otf2/read/visit.h"

void frames_listen(OTF2_EvtReaderCallbacks *callbacks);
/* Stores the batch, unless a collective in it is still to learn its communicator. */
void frames_store(Visit *visit);
