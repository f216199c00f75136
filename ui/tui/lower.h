/* The pane below the timeline, which shows what is at the cursor. */
#pragma once

#include "ui/tui/browser.h"

/* NULL if nothing is shown there. */
const View *lower_view(const Browser *browser);
/* What to ask of a view to get its rows at the cursor. */
Request lower_request(Browser *browser, const View *view);
/* Goes to the next view that has data. After the last comes none. */
void lower_cycle(Browser *browser, int unused);
