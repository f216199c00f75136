/* Lanes grouped by their stack at the end of the window. */
#pragma once

#include "trace/trace.h"

typedef struct {
    const Track *track; /* of the first lane */
    size_t top;         /* its innermost call, or NO_ROW if it is in none */
    Ids lanes;
} StackGroup;

typedef ARRAY(StackGroup) StackGroups;

/* A lane's stack is its track of the highest priority among the types; without one it is left out.
 * The smallest groups come first, since they are the odd ones. A stop leaves lanes out. */
StackGroups stack_groups_of(const Trace *trace, const Selection *selection, const Ids *types,
                            Work *work);
void stack_groups_free(StackGroups *groups);
