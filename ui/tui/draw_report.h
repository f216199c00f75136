/* Draws a report, in a pane or over it. */
#pragma once

#include "ui/tui/browser.h"

/* `chosen` is the line to highlight, or UINT64_MAX to scroll by `top` alone. */
void draw_report(Browser *browser, const Report *report, Area area, uint64_t *top, uint64_t chosen);
