/* What clicks and the wheel do. */
#pragma once

#include "ui/tui/browser.h"

void mouse_handle(Browser *browser, const Key *key);
void mouse_toggle(Browser *browser, int unused);
