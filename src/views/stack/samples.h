/* When a view shows sampled stacks without being asked, and what it then says about them. */
#pragma once

#include "views/view.h"

/* The name of their type, or NULL if the trace has none. */
const char *samples_type_name(const Trace *trace);
bool samples_are(const Trace *trace, const Ids *types);
/* Adds their type, with its tracks made, if no type is asked for and the program was sampled. */
USE_RESULT bool samples_add_leading(Scope *scope, Ids *types);
/* Says how the figures of samples come about, and where the trace's other stack is to be found. */
void samples_note(const Scope *scope, Table *table, const Ids *types);
