/* How the lanes of the timeline spend the window: for the legend, and to find the odd ones. */
#pragma once

#include "views/timeline/drawing.h"

/* Adds the legend, with exact shares of the window, and fills `oddness`. */
void legend_survey(Timeline *timeline);
