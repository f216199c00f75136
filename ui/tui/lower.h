/* The pane below the timeline, which shows what is at the cursor. */
#pragma once

#include "ui/tui/browser.h"

/* NULL if nothing is shown there. */
const View *lower_view(const Browser *browser);
/* What to ask of a view to get its rows at the cursor. */
Request lower_request(Browser *browser, const View *view);
/* Goes to the next view that has data. After the last comes none. */
void lower_cycle(Browser *browser, int unused);
/* The rows that it can fill wherever the cursor is, up to `most`. */
size_t lower_rows(Browser *browser, size_t most);
/* Whether it is a stack that is still being made between keys. */
bool lower_must_wait(Browser *browser);

/* The burst under the cursor, if the pane shows a stack. */
typedef struct {
    Name phase; /* NO_NAME if there is none */
    Time end;
    bool shows_next_call; /* it has no stack, so the path of the call that ends it is shown */
} LowerBurst;

LowerBurst lower_burst(Browser *browser);
