/* The keys that move in a pane, and back out of it. */
#pragma once

#include "ui/tui/browser.h"

enum { MOVE_STEP = 1, MOVE_HALF_PAGE, MOVE_PAGE, MOVE_END };

/* After the row has changed: puts the shared cursor on it. */
void move_cursor_to_row(Browser *browser);
void move_band(Pane *pane, size_t band);
/* `how` is one of the distances above, and negative for the other way. */
void move_down(Browser *browser, int how);
void move_right(Browser *browser, int how);
/* With nowhere to go back to, it quits if `quits` is set. */
void move_back(Browser *browser, int quits);
void move_quit(Browser *browser, int unused);
