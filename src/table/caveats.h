/* Why a check that finds nothing in a table may still not pass. */
#pragma once

#include "table/table.h"

/* Stands for rows that could not be worked out. Returns their cells, all empty, to be filled in as
 * far as they are known. The table must have all its columns. */
Cell *caveats_add_missing_rows(Table *table, Text reason);
/* Notes what the condition lacks in the shown rows, and rules out the missing rows that it cannot
 * hold for. Does nothing unless the table is made for a check. */
void caveats_note_condition(Table *table, const Expression *condition, bool is_filter);
/* Passes the caveats about a table on to one made from it, which begins with its columns `keys`. */
void caveats_inherit(Table *table, const Table *source, const Ids *keys);
/* The empty text if there is none. */
Text caveats_reason(const Table *table);
