/* The rows of a table in the order of one column. Only the part that is looked at is sorted. */
#pragma once

#include "table/table.h"

/* A column of -1 leaves the rows in their own order. */
void order_by(Table *table, int column, bool descending);
/* Sorts all rows, for when all will be read. */
void order_all(Table *table);

/* Puts the ids of rows from ordinal `first` on in `ids`, whether the table is sorted or not. There
 * must be that many. It is quick if they follow the last ones asked for. */
void order_rows(Table *table, uint64_t first, size_t count, RowId *ids);
/* Whether order_rows can give those rows without a pass over the table. */
bool order_is_known(const Table *table, uint64_t first, size_t count);

/* Moves `ordinal` to the next row, or the previous one, for which the condition holds, going round
 * at the end. Returns false if there is none. This works in any order, sorted or not. */
bool order_search(Table *table, const Expression *condition, bool backwards, uint64_t *ordinal);
