/* Makes the panes match browser->state, doing only what has changed. */
#pragma once

#include "ui/tui/browser.h"

/* Goes back to what was last shown. After more than one failure in a row, it also opens the
 * summary, closes the lower pane and clears the mark. */
void refresh_retreat(Browser *browser, unsigned failures);
/* Returns false if a key interrupted it, or if the user quit. */
bool refresh_panes(Browser *browser, bool interruptible);
/* Replaces a pane's quick first version by the full one. Returns false if there was none. */
bool refresh_in_background(Browser *browser);
