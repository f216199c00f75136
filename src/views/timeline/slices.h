/* What each column of a lane shows. All of it comes from the records of its stretch of time. */
#pragma once

#include "trace/index.h"
#include "views/timeline/drawing.h"

/* Fills the band with the time of these tracks together. `edges` are those of the columns. */
void slices_fill(const Timeline *timeline, const Time *edges, Track *const *tracks, size_t count,
                 Band *band, Tally *tally);
