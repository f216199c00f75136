/* The panel that lists the keys: first those of this pane, on one page, and then all. */
#pragma once

#include "ui/tui/browser.h"

void help_show(Browser *browser, int unused);
/* Whether the first of the two is open. */
bool help_has_more(const Browser *browser);
