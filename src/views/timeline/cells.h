/* What the cells of the timeline show. All of it comes from the records of the window. */
#pragma once

#include "views/timeline/drawing.h"

/* Fills the cells of the picture's bands, which are the planned ones from picture->scroll on. */
void cells_fill(const Timeline *timeline);
/* Whether the state is a call that is still open when its lane ends. */
bool cells_never_returns(const Trace *trace, const Track *track, size_t row);
