/* How the threads of a process work together: forks, teams, barriers and locks. */
#pragma once

#include "parsers/otf2/read/visit.h"

void teams_listen(OTF2_EvtReaderCallbacks *callbacks);
/* For a region that is a Construct. */
void teams_pass_construct(Visit *visit, Construct construct, bool enters);
/* Says what a thread did outside its regions and teams, once all its records are read. */
void teams_end_visit(Visit *visit);
/* Tells the trace what the events mean. */
void teams_end(const Archive *archive);
