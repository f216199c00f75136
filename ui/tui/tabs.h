/* The row of tabs, and moving between them. */
#pragma once

#include "ui/tui/browser.h"

/* The tab at a column of the screen, or SIZE_MAX. */
size_t tabs_at(Browser *browser, size_t x);
void tabs_draw(Browser *browser);
/* The pane below the timeline counts as one. */
void tabs_next(Browser *browser, int direction);
void tabs_choose(Browser *browser, int tab);
