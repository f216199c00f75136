/* A condition as a check for CI, which passes only if the figures were there to be tested. */
#pragma once

#include "views/view.h"

/* Counts the rows that pass the filters, whatever the limit, and for which the condition holds.
 * Fails if there is none but the trace cannot tell. The table is one of view_table_to_check. */
USE_RESULT bool check_rows(const View *view, const Scope *scope, Table *table, const char *source,
                           uint64_t *failures);
/* Says why the selection holds nothing, or returns the empty text. */
Text check_selection(const Scope *scope, Arena *arena);
