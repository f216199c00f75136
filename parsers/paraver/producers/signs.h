/* What a producer looks for in a trace: event types by number or label, and their values. */
#pragma once

#include "trace/trace.h"

/* The event type of that number, if some lane has it; else NO_TYPE. */
TypeId signs_type(const Trace *trace, int64_t number);
/* Whether some lane has an event type in that range. */
bool signs_have(const Trace *trace, int64_t first, int64_t last);
/* The same by the whole label. It need only be declared. */
TypeId signs_labelled(const Trace *trace, const char *label);
/* Whether the .pcf declares that number with these words in its label. */
bool signs_declare(const Trace *trace, int64_t number, const char *words);
bool signs_have_states(const Trace *trace);
/* The first value of the type on the lane that is not 0, in its first `rows` lines; else 0. */
uint64_t signs_first_value(const Trace *trace, LaneId lane, TypeId type, size_t rows);
