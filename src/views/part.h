/* Says in words which part of a run the input holds. */
#pragma once

#include "trace/trace.h"

/* For a trace whose coverage is a part. */
Text part_describe(const Trace *trace, Arena *arena);
/* The sentence that goes with every table and picture of a truncated input, or else nothing. */
Text part_warning(const Trace *trace, Arena *arena);
