/* Time in calls that the tracer leaves out is told only afterwards; see HiddenTime. So a cut tells
 * at its end how much has passed by then. */
#pragma once

#include "parsers/paraver/write/solos.h"

/* Adds the lane's events at the two ends of the window, and the values that replace its first ones.
 * Does nothing unless its Activity has been made. */
void tellings_find(const Lines *lines, const Track *events, Buffer *opening, Buffer *closing,
                   FirstReadings *firsts);
