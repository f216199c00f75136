/* The share of the window in which each lane computes. */
#pragma once

#include "views/timeline/drawing.h"

/* Fills `useful`, and reads --sort into `order`. */
USE_RESULT bool usefulness_measure(Timeline *timeline);
/* Of its lane, or the mean of those that it sums. NaN if none of them is there to work. */
double usefulness_of_band(const Timeline *timeline, const PlannedBand *planned);
/* A key that puts shares in the timeline's order, and NaN last. */
int64_t usefulness_key(const Timeline *timeline, double share);
/* From the first computing of any lane that is there to work, to the last. Returns false if the
 * trace records none. */
bool usefulness_span(const Trace *trace, Work *work, Window *span);
