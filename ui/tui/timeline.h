/* The keys that work on the timeline. */
#pragma once

#include "ui/tui/browser.h"

/* Moves the cursor by one column, -1 or 1, and the window with it at the edge. */
void timeline_step(Browser *browser, int columns);
void timeline_mark(Browser *browser, int unused);
void timeline_next_state(Browser *browser, int direction);
void timeline_other_end(Browser *browser, int unused);
enum { SHOW_EVENTS, SHOW_PATH, SHOW_NO_MESSAGES };
void timeline_toggle_marks(Browser *browser, int which);
void timeline_sort(Browser *browser, int direction);
void timeline_fold(Browser *browser);
