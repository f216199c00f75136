/* The keys that change what a pane shows: its selection, order and grouping. */
#pragma once

#include "ui/tui/browser.h"

void arrange_next_rank(Browser *browser, int direction);
void arrange_next_run(Browser *browser, int direction);
void arrange_suspend(Browser *browser, int unused);
void arrange_reset(Browser *browser, int unused);
void arrange_undo(Browser *browser, int direction);
void arrange_next_sort(Browser *browser, int direction);
void arrange_invert(Browser *browser, int unused);
void arrange_next_key(Browser *browser, int unused);
/* `offset` is that of a switch in Request. */
void arrange_toggle(Browser *browser, int offset);
void arrange_at_cursor(Browser *browser, int unused);
