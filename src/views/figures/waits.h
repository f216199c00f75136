/* What the views of waiting have in common. */
#pragma once

#include "analysis/waits.h"
#include "views/view.h"

const char *wait_kind_name(WaitKind kind);
/* It has MPI calls or teams of threads, on lanes that share a clock. */
bool trace_has_waits(const Trace *trace);
