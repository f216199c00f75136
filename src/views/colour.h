/* The colours of names, series and heat, which are the same in every picture and table. */
#pragma once

#include "trace/trace.h"

/* Set in the colours of states in which nothing happens. No one colour is dim both on dark and on
 * light paper, so a painter lets most of the paper show through such a colour. */
enum { FAINT_COLOUR = 1 << 28 };

/* The trace's colour for a name, or else one of a palette that colour-blind people can tell apart.
 */
Colour colour_of_name(const Trace *trace, Name name);
Colour colour_of_series(size_t index);
Colour colour_of_heat(double level);
/* Whether dark text reads better on it than light text. */
bool colour_is_light(Colour colour);
