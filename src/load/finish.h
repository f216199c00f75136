/* Turns the records as they were read into ordered, nested tracks. */
#pragma once

#include "load/builder.h"

/* Hands the trace over, or returns NULL after any failure. Every load must end with it. */
Trace *finish_trace(Builder *builder, Error *error);
