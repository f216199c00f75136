/* Enter and i: going to what a row stands for, and showing all its fields. */
#pragma once

#include "ui/tui/browser.h"

void open_details(Browser *browser, int unused);
void open_row(Browser *browser, int unused);
