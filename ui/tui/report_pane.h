/* The current pane, where it shows a report. Its `row` is a line of that, and its `top` a row of
 * the page. */
#pragma once

#include "export/page.h"
#include "ui/tui/browser.h"

/* Also that of a panel. */
Area report_pane_area(const Browser *browser);
/* Moves the cursor off a line for which there is no room. The caller frees the page. */
Page report_pane_page(Browser *browser);
bool report_pane_has_more(Browser *browser);
/* Says where Enter leads. */
void report_pane_describe(Browser *browser, Buffer *text);
