/* What the views of waiting have in common. */
#pragma once

#include "analysis/waits.h"
#include "views/view.h"

/* Says what the figures rest on, and what they leave out. */
void waits_add_notes(Table *table, const Waits *waits);
const char *wait_kind_name(WaitKind kind);
/* It records the inside of the MPI library, which the logging slows. */
bool trace_is_debug_log(const Trace *trace);
bool trace_has_mpi(const Trace *trace);
