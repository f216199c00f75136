/* Reads one lane's events as states. */
#pragma once

#include "trace/framer.h"

/* Whether events of type `event` make states or steps of type `made`. */
bool frames_feed(const Trace *trace, TypeId event, const Type *made);
/* One for each list of the trace. The caller frees them. */
Shape *frames_shapes(const Trace *trace, const Type *made);
/* Counts the rows of events as done. A stop leaves the states incomplete. */
void frames_read(Framer *framer, const Track *events, Track *states);
