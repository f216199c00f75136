/* Draws a pane's table, with its columns fitted to the screen. */
#pragma once

#include "ui/tui/browser.h"

void draw_table(Browser *browser, Pane *pane, Area area, bool focused);
