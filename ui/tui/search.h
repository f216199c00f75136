/* Searching a table, or the states of the timeline. */
#pragma once

#include "ui/tui/browser.h"

/* For browser->search, from the current row on. */
void search_from(Browser *browser, bool backwards, Error *error);
void search_again(Browser *browser, int direction);
