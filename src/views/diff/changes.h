/* How the time of each name changed from the first run of a comparison to the last. */
#pragma once

#include "analysis/diff.h"
#include "views/view.h"

/* Of the names that the request selects, or of the phases. The caller frees it, even after a
 * failure. */
USE_RESULT bool changes_find(const Scope *scope, Split split, bool of_phases, Diff *diff);
USE_RESULT bool changes_table(const Scope *scope, Split split, bool of_phases, Table *table);
/* Losses to the right and gains to the left. */
void changes_draw(const Scope *scope, Table *table, Picture *picture);
