/* Decides the rows of the timeline, so that any number of lanes fits. */
#pragma once

#include "views/timeline/drawing.h"

/* Fills `planned`, and decides whether the picture is halved. `keys` are the view's. */
USE_RESULT bool plan_bands(Timeline *timeline, const char *keys);
