/* How the lanes of the timeline spend the window: for the legend, and to find the odd ones. */
#pragma once

#include "views/timeline/drawing.h"

/* Adds the legend, with exact shares of the window, and fills `oddness`, `mixes`, `blank` and
 * `has_work`. */
void legend_survey(Timeline *timeline);
/* Once the cells are filled: drops the small names that none shows, and adds those of lanes of
 * other types than the main one, for which the survey has no figure. A screen has room for
 * few names, so there those that cover most of the picture come first. */
void legend_complete(const Timeline *timeline);
