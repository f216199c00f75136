/* Metrics become counters. Whole numbers are kept as events, which hold all their 64 bits, and
 * their counters are made when they are needed. */
#pragma once

#include "parsers/otf2/read/visit.h"

void metrics_begin(Archive *archive);
void metrics_listen(OTF2_EvtReaderCallbacks *callbacks);
void metrics_end(Archive *archive);
