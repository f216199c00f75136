#include "table/table.h"

#include <assert.h>
#include <stdio.h>

uint64_t partition_position(const Partition *partition, uint64_t item)
{
    if (item >= partition->first)
        return MIN(partition->carried_count + (item - partition->first), partition->mask.size);
    uint64_t low = 0, high = partition->carried_count;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (partition->carried[middle] < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void fetch_stored(Fetch *fetch, const Partition *partition, uint64_t item, size_t count,
                         Cell *cells)
{
    (void)partition;
    const Table *table = fetch->table;
    memcpy(cells, table->cells.at + item * table->width, count * table->width * sizeof *cells);
}

static const RowKind STORED = {.fetch = fetch_stored};

Table *table_new(const Trace *trace, Work *work)
{
    Table *table = NEW(Table, 1);
    table->trace = trace;
    table->work = work;
    table->kind = &STORED;
    table->sorting.column = -1;
    table->vocabulary = (Vocabulary){.names = trace_name_count(trace)};
    return table;
}

static void forget_merging(Table *table)
{
    free(table->merging.heap.at);
    free(table->merging.hints);
    free(table->merging.passed.at);
    free(table->merging.before);
    table->merging = (Merging){0};
}

void table_forget_sorting(Table *table)
{
    Sorting *sorting = &table->sorting;
    free(sorting->entries.at);
    free(sorting->name_order);
    for (size_t worker = 0; worker < MOST_JOBS; worker++)
        arena_free(&sorting->scratch[worker]);
    *sorting = (Sorting){.column = sorting->column, .descending = sorting->descending};
}

void table_free(Table *table)
{
    if (!table)
        return;
    EACH (partition, table->partitions)
        mask_free(&partition->mask);
    if (table->kind->free)
        table->kind->free(table->own);
    forget_merging(table);
    table_forget_sorting(table);
    free(table->columns);
    free(table->partitions.at);
    free(table->cells.at);
    free(table->chosen.at);
    free(table->notes.at);
    free(table->caveats.missing_rows.at);
    arena_free(&table->arena);
    free(table);
}

void table_add_columns(Table *table, const Column *columns, size_t count)
{
    if (table->width + count > table->column_room)
        table->columns =
            memory_grow(table->columns, &table->column_room, table->width + count, sizeof *columns);
    for (size_t i = 0; i < count; i++)
        table->columns[table->width++] = columns[i];
    table->vocabulary.columns = table->columns;
    table->vocabulary.count = table->width;
}

Cell *table_add_row(Table *table)
{
    assert(table->kind == &STORED);
    RESERVE(table->cells, table->width);
    Cell *row = memset(table->cells.at + table->cells.count, 0, table->width * sizeof(Cell));
    table->cells.count += table->width;
    if (!table->partitions.count)
        table_add_partition(table, NULL, 0, 1, NULL, 0);
    table->partitions.at[0].mask = mask_all(table->cells.count / table->width);
    return row;
}

Partition *table_add_partition(Table *table, const Track *track, uint64_t first, uint64_t end,
                               const uint64_t *carried, size_t carried_count)
{
    Text copy = carried_count ? text_keep(&table->arena, (Text){(const char *)carried,
                                                                carried_count * sizeof *carried})
                              : (Text){0};
    *PUSH(table->partitions) = (Partition){track, (void *)copy.at, carried_count, first,
                                           mask_all(carried_count + MAX(end, first) - first)};
    return &LAST(table->partitions);
}

void table_note(Table *table, const char *format, ...)
{
    char note[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    *PUSH(table->notes) = text_keep(&table->arena, text_of(note));
}

void table_count(Table *table)
{
    table->shown = 0;
    EACH (partition, table->partitions)
        table->shown += partition->mask.count;
    table->count = table->shown;
    table->vocabulary.names = trace_name_count(table->trace);
    forget_merging(table);
    table_forget_sorting(table);
}

int table_column(const Table *table, const char *name)
{
    for (size_t column = 0; column < table->width; column++)
        if (strcmp(table->columns[column].name, name) == 0)
            return (int)column;
    return -1;
}

ColumnSet table_flagged(const Table *table, unsigned flags)
{
    ColumnSet set = 0;
    for (size_t column = 0; column < table->width; column++)
        set |= table->columns[column].flags & flags ? column_bit(column) : 0;
    return set;
}

Ids table_columns(const Table *table, unsigned without)
{
    Ids columns = {0};
    EACH (column, table->chosen)
        *PUSH(columns) = *column;
    for (uint32_t column = 0; !table->chosen.count && column < table->width; column++)
        if (!(table->columns[column].flags & without))
            *PUSH(columns) = column;
    return columns;
}

void table_prepare(Table *table, ColumnSet columns)
{
    ColumnSet missing = columns & table_flagged(table, COLUMN_ON_REQUEST) & ~table->prepared;
    if (missing && (!table->kind->prepare || table->kind->prepare(table, missing)))
        table->prepared |= missing;
}

void table_fetch(Fetch *fetch, const RowId *ids, size_t count, Cell *cells)
{
    const Table *table = fetch->table;
    for (size_t from = 0, run; from < count; from += run) {
        const Partition *partition = &table->partitions.at[row_partition(ids[from])];
        uint64_t position = row_position(ids[from]);
        for (run = 1; position >= partition->carried_count && from + run < count &&
                      ids[from + run] == ids[from] + run;)
            run++;
        table->kind->fetch(fetch, partition, partition_item(partition, position), run,
                           cells + from * table->width);
    }
}

Time table_time(const Table *table, RowId id)
{
    const Partition *partition = &table->partitions.at[row_partition(id)];
    return table->kind->time
               ? table->kind->time(partition, partition_item(partition, row_position(id)),
                                   &(size_t){0})
               : 0;
}
