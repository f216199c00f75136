/* The counters and formulas of a computing state, as columns that cost nothing until they are asked
 * for. The hooks are for a table whose partitions are tracks of states. */
#pragma once

#include "views/view.h"

/* Adds the columns behind all others. It sets the table's `own`, even if it fails. */
USE_RESULT bool state_counters_add(Scope *scope, Table *table);
void state_counters_free(void *own);

/* Makes the tracks that those columns need. Returns false if it is stopped. */
bool state_counters_prepare(const Table *table, ColumnSet wanted);
/* Fills those that are wanted, for successive rows. One that is not prepared is empty. */
void state_counters_fill(const Fetch *fetch, const Track *track, size_t first, size_t count,
                         Cell *cells);
