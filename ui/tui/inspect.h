/* Finds and describes what is under the cursor in a picture. */
#pragma once

#include "ui/tui/browser.h"

/* The track of the band under the cursor, or NULL. `row` gets the state there, or NO_ROW. */
const Track *inspect_state(Browser *browser, size_t *row);
/* The time of that state, or of the gap between two. */
Window inspect_extent(Browser *browser);
/* For other pictures. Returns false if the cell under the cursor stands for nothing. */
bool inspect_cell(Pane *pane, Arena *arena, Inspection *inspection);
/* Appends the text for the status line. */
void inspect_describe(Browser *browser, Buffer *text);
