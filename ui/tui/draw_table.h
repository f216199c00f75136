/* Draws a pane's table, with its columns fitted to the screen. */
#pragma once

#include "ui/tui/browser.h"

/* Returns the lines that it has used. */
size_t draw_table(Browser *browser, Pane *pane, Area area, bool focused);
