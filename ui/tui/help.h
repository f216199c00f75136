/* The list of keys that ? shows. */
#pragma once

#include "ui/tui/browser.h"

void help_show(Browser *browser, int unused);
