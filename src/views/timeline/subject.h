/* Chooses the states that the timeline draws on each lane. */
#pragma once

#include "views/timeline/drawing.h"

/* Fills `types` and `tracks`. */
USE_RESULT bool subject_choose(Timeline *timeline);
bool subject_is_by_cpu(const Scope *scope);
