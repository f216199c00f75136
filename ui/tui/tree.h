/* The keys that fold a tree of calls and move through it. */
#pragma once

#include "ui/tui/browser.h"

void tree_fold(Browser *browser, int unused);
/* `which` is a Relative. */
void tree_go_to(Browser *browser, int which);
void tree_hide(Browser *browser, int unused);
