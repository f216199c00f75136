/* The rows of a table in the order of one column. Only the part that is looked at is sorted. */
#pragma once

#include "table/table.h"

void order_by(Table *table, int column, bool descending);
/* Sorts all rows, for when all will be read. */
void order_all(Table *table);
void order_rows(Table *table, uint64_t first, size_t count, RowId *ids);
void order_forget(Table *table);

/* Moves `ordinal` to the next row, or the previous one, for which the condition holds, going round
 * at the end. Returns false if there is none. This works in any order, sorted or not. */
bool order_search(Table *table, const Expression *condition, bool backwards, uint64_t *ordinal);
