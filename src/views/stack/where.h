/* Lanes grouped by their stack at the end of the window. */
#pragma once

#include "views/view.h"

typedef struct {
    const Track *track; /* of the first lane; NULL if it has no stack */
    size_t top;         /* NO_ROW if it is in no call */
    Ids lanes;
} Whereabouts;

typedef ARRAY(Whereabouts) Places;

/* The smallest groups come first, since they are the odd ones. They must be freed even if this
 * fails. */
USE_RESULT bool where_find(Scope *scope, Places *places);
void where_free(Places *places);
/* The ranks of the lanes, or their names if they have none. */
void where_spell_lanes(Buffer *buffer, const Trace *trace, const Ids *lanes);
