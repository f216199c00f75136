/* The streams of GPUs, which Paraver's producers write as further threads of a task. */
#pragma once

#include "trace/trace.h"

/* Gives each stream its device, and adds the layers of kernels and copies. Returns whether there
 * is any stream. */
bool streams_describe(Trace *trace);
