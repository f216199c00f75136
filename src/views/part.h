/* Says in words which part of a run the input holds. */
#pragma once

#include "trace/trace.h"

/* For a trace whose coverage is a part. */
Text part_describe(const Trace *trace, Arena *arena);
/* The sentence that goes with every table and picture of a truncated input, or else nothing. */
Text part_warning(const Trace *trace, Arena *arena);
/* A note if the window has time that may be missing from the file, or else nothing. */
Text part_doubt(const Trace *trace, Window window, Arena *arena);
