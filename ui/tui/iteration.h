/* Windows that are whole iterations, and steps from one to the next. */
#pragma once

#include "ui/tui/browser.h"

/* The first step shows the iteration under the cursor. */
void iteration_step(Browser *browser, int direction);
/* Halves or doubles the iterations of the window. Returns false, having done nothing, if it is no
 * such window, or there would be none or all. */
bool iteration_zoom(Browser *browser, int direction);
