/* The calls that are still open when the trace ends, which are the sign of a hang. */
#pragma once

#include "analysis/diagnosis.h"
#include "analysis/stack_groups.h"

/* A quick test, which saves making the stacks if it fails. The MPI tracks must have been made. */
bool open_calls_are_possible(const Trace *trace, const Selection *selection);
/* A FINDING_OPEN_CALL for each call that some of the lanes are in, with the fewest lanes first. */
Findings open_calls_find(const Trace *trace, const StackGroups *groups);
