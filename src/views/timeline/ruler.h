/* The iterations on the timeline's ruler. */
#pragma once

#include "views/timeline/drawing.h"

/* NULL if the run has none, or a quick picture must do without. Sets Picture.iteration_rows. */
const Iterations *ruler_find_iterations(const Timeline *timeline);
/* Marks every iteration that begins in the window, or a round number apart if they crowd. */
void ruler_mark_iterations(const Timeline *timeline, const Iterations *iterations);
