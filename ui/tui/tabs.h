/* The line of tabs. A digit means the same pane on every trace. */
#pragma once

#include "ui/tui/browser.h"

void tabs_draw(Browser *browser);
void tabs_next(Browser *browser, int direction);
void tabs_choose(Browser *browser, size_t digit);
void tabs_click(Browser *browser, size_t x);
