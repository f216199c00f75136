/* How a producer fills in the trace's ActivityPlan. Each of these passes over NO_TYPE. */
#pragma once

#include "trace/trace.h"

Name layers_name(Trace *trace, const char *text, Role role);
/* Gives all labels of the type that role. */
void layers_give_role(Trace *trace, TypeId type, Role role);
void layers_add(Trace *trace, Layer layer);
/* A layer whose states are work, each under its label or else under `unlabelled`. */
void layers_add_work(Trace *trace, TypeId type, const char *unlabelled, bool devices_only);
/* Adds the type Activity. Time that no layer covers goes by the name `gap`. If it `leads`, the
 * summary and the timeline show it. */
void layers_finish(Trace *trace, const char *gap, bool leads);
