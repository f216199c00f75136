/* Samples of the call stack become the events that a sampled stack is made from; see
 * trace/sampling.h. A frame's value is one more than the place of its calling context. */
#pragma once

#include "parsers/otf2/read/visit.h"

void samples_begin(Archive *archive);
void samples_listen(OTF2_EvtReaderCallbacks *callbacks);
void samples_end(Archive *archive);
