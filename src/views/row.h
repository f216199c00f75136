/* One row of a view's table, as the view's hooks and the browser read it. */
#pragma once

#include "table/table.h"
#include "views/scope.h"
#include "views/target.h"

typedef struct {
    const Scope *scope;
    const Table *table;
    RowId id;
    const Cell *cells;
    Arena *arena; /* for any text that is made from the row */
} Row;

/* The index of the table's column with that role, or -1. */
int row_column(const Table *table, ColumnRole role);
/* Both give NO_CELL if the table has no such column. */
Cell row_cell(const Row *row, const char *column);
Cell row_holding(const Row *row, ColumnRole role);
/* The lane that is named in the column with that role, or NO_LANE. */
LaneId row_lane(const Row *row, ColumnRole role);
/* The row's lane and time on the timeline. It has no view if the row has no lane. */
Target row_target(const Row *row);
/* A --where that asks for the row's values in those of the named columns that the table has. */
const char *row_condition_on(const Row *row, const TextList *columns);
/* The same, for names between commas. */
const char *row_condition(const Row *row, const char *columns);
/* Such as "solver.c:88", without the file's directories. Empty if there is no file. */
Text row_place(Cell file, Cell line, Arena *arena);
/* Calls `visit` with all the cells of `count` rows, in order. The table must have them. */
void row_each_from(Table *table, uint64_t first, uint64_t count,
                   void (*visit)(void *context, const Cell *cells), void *context);
/* The same from the first row, up to `most` rows. */
void row_each(Table *table, uint64_t most, void (*visit)(void *context, const Cell *cells),
              void *context);
