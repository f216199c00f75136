/* The rows of a table in their own order, without storing that order. */
#pragma once

#include "table/table.h"

void merge_rows(Table *table, uint64_t first, size_t count, RowId *ids);
/* How many shown rows come before this one, which may itself be hidden. */
uint64_t merge_ordinal(Table *table, RowId id);
/* How many shown rows of a merged table are earlier than the time. */
uint64_t merge_ordinal_at(const Table *table, Time time);
