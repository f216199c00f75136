/* The records of the program, the tracer, tasks, RMA and I/O, which are little more than events. */
#pragma once

#include "parsers/otf2/read/visit.h"

void notes_begin(Archive *archive);
void notes_listen(OTF2_EvtReaderCallbacks *callbacks);
