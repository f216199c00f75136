#include "views/row.h"

#include "table/order.h"

Cell row_cell(const Row *row, const char *column)
{
    int index = table_column(row->table, column);
    return index < 0 ? NO_CELL : row->cells[index];
}

int row_column(const Table *table, ColumnRole role)
{
    return column_with_role(table->columns, table->width, role);
}

Cell row_holding(const Row *row, ColumnRole role)
{
    int index = row_column(row->table, role);
    return index < 0 ? NO_CELL : row->cells[index];
}

LaneId row_lane(const Row *row, ColumnRole role)
{
    const Trace *trace = row->table->trace;
    Name name = cell_as_name(row_holding(row, role));
    EACH (id, trace->order)
        if (trace->lanes.at[*id].name == name)
            return *id;
    return NO_LANE;
}

Target row_target(const Row *row)
{
    LaneId lane = row_lane(row, HOLDS_LANE);
    Cell start = row_holding(row, HOLDS_START), end = row_holding(row, HOLDS_END);
    return (Target){.view = lane == NO_LANE ? NULL : "timeline",
                    .has_lane = lane != NO_LANE,
                    .lane = lane,
                    .has_time = start.tag,
                    .time = (Time)start.low,
                    .end = (Time)(end.tag ? end.low : start.low)};
}

const char *row_condition_on(const Row *row, const TextList *columns)
{
    Buffer condition = {0};
    for (size_t index = 0; index < columns->count; index++) {
        Text name = columns->at[index];
        int column = column_find(row->table->columns, row->table->width, name, &(Error){0});
        if (column < 0)
            continue;
        bool bare = true;
        for (size_t i = 0; i < name.size; i++)
            bare &= is_word(name.at[i]);
        buffer_format(&condition,
                      bare ? "%s%.*s == " : "%s`%.*s` == ", condition.count ? " and " : "",
                      WHOLE(name));
        expression_add_literal(&condition, row->cells[column]);
    }
    const char *kept = condition.count ? text_keep(row->arena, buffer_text(&condition)).at : NULL;
    buffer_free(&condition);
    return kept;
}

const char *row_condition(const Row *row, const char *columns)
{
    return row_condition_on(row, list_of_words(columns, row->arena));
}

Text row_place(Cell file, Cell line, Arena *arena)
{
    Text name = cell_as_text(file);
    while (text_skip_past(&name, "/"))
        ;
    return name.size && line.tag
               ? text_format(arena, "%.*s:%lu", WHOLE(name), (unsigned long)line.low)
               : text_keep(arena, name);
}

void row_each_from(Table *table, uint64_t first, uint64_t count,
                   void (*visit)(void *context, const Cell *cells), void *context)
{
    if (count == table->count)
        order_all(table);
    Cell *cells = NEW(Cell, table->width);
    for (uint64_t ordinal = first; ordinal < first + count && !work_stopped(table->work);
         ordinal++) {
        RowId id;
        Arena scratch = {0};
        order_rows(table, ordinal, 1, &id);
        table_fetch(&(Fetch){table, UINT64_MAX, &scratch, {0}}, &id, 1, cells);
        visit(context, cells);
        arena_free(&scratch);
    }
    free(cells);
}

void row_each(Table *table, uint64_t most, void (*visit)(void *context, const Cell *cells),
              void *context)
{
    row_each_from(table, 0, MIN(table->count, most), visit, context);
}
