/* The where view's groups of lanes, which the summary speaks of too. */
#pragma once

#include "analysis/stack_groups.h"
#include "views/view.h"

/* The groups must be freed even if this fails. */
USE_RESULT bool where_find(Scope *scope, StackGroups *groups);
/* The ranks of the lanes, or their names if they have none. */
void where_spell_lanes(Buffer *buffer, const Trace *trace, const Ids *lanes);
