/* Draws the whole screen: header, tabs, pane, status line and hints. */
#pragma once

#include "ui/tui/browser.h"

void draw_frame(Browser *browser);
void draw_anew(Browser *browser, int unused);
