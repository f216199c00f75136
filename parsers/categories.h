/* The types that are worked out where a thread has its frames in several categories, as in the
 * traces of PyTorch. Each is added only if the recorded types call for it. */
#pragma once

#include "trace/trace.h"

/* Stack, of the types that have a Type.merge_order. */
void categories_add_stack(Trace *trace);
/* Activity, of the layers that the plan has. */
void categories_add_activity(Trace *trace);
