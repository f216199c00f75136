/* Time in calls that the tracer leaves out is told only afterwards; see HiddenTime. So a cut tells
 * at its end how much has passed by then. */
#pragma once

#include "parsers/paraver/write/seams.h"

/* Does nothing unless the lane's Activity has been made. */
void tellings_find(const Lines *lines, const Track *events, Seams *seams);
