/* The vertical scale of a curve, and the figures beside it. */
#pragma once

#include "views/picture.h"

/* A curve with another chart right above it leaves this much room, so that they do not touch. */
#define HEADROOM 1.1

/* A round value that is at least `most`, in the unit in which it is shown. */
double scale_top(double most, Unit unit);
/* Three digits, such as "4.21G" or "1.5 GiB". Times are in nanoseconds. */
Text scale_text(const Trace *trace, double value, Unit unit, Arena *arena);
/* A change of size with its sign, per hour, which is how jobs are timed. */
Text scale_growth(const Trace *trace, double per_second, Arena *arena);
/* Names the band's ends and quarters. */
void scale_label(Picture *picture, Band *band, double bottom, double top, Unit unit);
/* Levels for a band's `lows` or `highs`, all NaN. */
float *scale_levels_new(Picture *picture);
