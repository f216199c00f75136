/* How the lanes of the timeline spend the window: for the legend, and to find the odd ones. */
#pragma once

#include "views/timeline/drawing.h"

/* Adds the legend, with exact shares of the window, and fills `oddness`, `blank` and `has_work`. */
void legend_survey(Timeline *timeline);
/* Lanes of other types than the main one show names that the survey has no figure for. */
void legend_complete(Picture *picture);
