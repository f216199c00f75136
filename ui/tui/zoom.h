/* The keys that change the window. It is shared, so they work in any pane. */
#pragma once

#include "ui/tui/browser.h"

void zoom_by(Browser *browser, int direction);
void zoom_pan(Browser *browser, int direction);
void zoom_fit(Browser *browser, int unused);
void zoom_whole(Browser *browser, int unused);
