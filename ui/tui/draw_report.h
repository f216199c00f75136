/* Draws a report, in a pane or over it. */
#pragma once

#include "ui/tui/browser.h"

void draw_report(Browser *browser, Pane *pane);
void draw_report_panel(Browser *browser);
