/* The timeline's first frame shows the states as they are recorded. What takes a pass over the
 * trace follows between keys: the main part, phases, iterations and waits. */
#pragma once

#include "ui/tui/browser.h"

/* Takes the main part as soon as it is known. Returns whether a job has to find it now, and does
 * that if `apply`. */
bool opening_update(Browser *browser, bool apply);
/* Works out what the timeline's quick picture lacks, until a key is pressed. Returns false if it
 * lacks nothing. */
bool opening_finish(Browser *browser);
