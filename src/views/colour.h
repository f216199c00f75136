/* The colours of names, series and heat, which are the same in every picture and table. */
#pragma once

#include "trace/trace.h"

/* The trace's colour for a name, or else one of a palette that colour-blind people can tell apart.
 */
Colour colour_of_name(const Trace *trace, Name name);
Colour colour_of_series(size_t index);
Colour colour_of_heat(double level);
/* Whether dark text reads better on it than light text. */
bool colour_is_light(Colour colour);
