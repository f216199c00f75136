/* Draws a pane's picture, and all that surrounds the timeline. */
#pragma once

#include "ui/tui/areas.h"

void draw_picture(Browser *browser, Pane *pane, const PaneAreas *areas);
