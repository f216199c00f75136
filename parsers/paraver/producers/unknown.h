/* What can be said of a trace from a producer that we do not know. */
#pragma once

#include "trace/trace.h"

/* Reads every type whose values have no labels as a counter, and has the views open on those. */
void unknown_take_as_counters(Trace *trace);
