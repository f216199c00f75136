/* The where view with --frames: each group's stack, as a row for each frame. */
#pragma once

#include "analysis/stack_groups.h"
#include "views/view.h"

/* `lines` is the table that has a row for each group. The request's filters choose among those, so
 * that a backtrace stays whole, or else among the frames. */
USE_RESULT bool backtrace_table(Scope *scope, const StackGroups *groups, Table *lines,
                                Table *table);
