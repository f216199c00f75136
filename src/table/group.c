#include "table/group.h"

#include "base/aggregator.h"
#include "table/caveats.h"
#include "table/sweep.h"

#include <math.h>

/* One worker's room for the keys of the row at hand. */
typedef struct {
    ARRAY(Cell) cells;
    Buffer bytes;
    char apart[THREADS_APART];
} KeyScratch;

/* What is added up in a column of the groups. A ratio takes two: it is first multiplied by its
 * divisor, which gives back the count that was divided. */
typedef struct {
    uint32_t column;
    int divisor;     /* a column, or -1 */
    bool is_divisor; /* this is the second of the two */
} Sum;

typedef struct {
    const Table *table;
    Ids keys; /* columns of the table */
    ARRAY(Sum) sums;
    size_t width;               /* of a group's row: the keys, the count and the sums */
    int start, duration, count; /* columns, or -1 */
    Window window;
    Aggregator groups;
    KeyScratch scratch[MOST_JOBS];
} Grouping;

/* Text that is not one of the trace's names may last only as long as its batch, so it is hashed by
 * its bytes, and copied. */
static Cell *group_of(const Grouping *grouping, Subtotals *groups, Buffer *bytes, const Cell *keys)
{
    bytes->count = 0;
    for (size_t i = 0; i < grouping->keys.count; i++) {
        bool loose = keys[i].tag == CELL_TEXT;
        buffer_add(bytes, loose ? KEY(keys[i].size) : KEY(keys[i]));
        buffer_add(bytes, loose ? cell_as_text(keys[i]) : TEXT(""));
    }
    bool is_new;
    Cell *row = subtotals_row(groups, 0, buffer_text(bytes), &is_new);
    for (size_t i = 0; is_new && i < grouping->width; i++) {
        Cell cell = i < grouping->keys.count ? keys[i] : NO_CELL;
        row[i] =
            cell.tag == CELL_TEXT ? cell_text(text_keep(&groups->text, cell_as_text(cell))) : cell;
    }
    return row;
}

static void add_to(Cell *sum, Cell value)
{
    if (sum->tag == value.tag && cell_kind(value) == CELL_NUMBER)
        *sum = cell_decimal(cell_as_decimal(*sum).digits + cell_as_decimal(value).digits,
                            cell_as_decimal(value).decimals);
    else if (value.tag)
        *sum = sum->tag ? cell_calculate('+', *sum, value) : value;
}

/* A duration, and a count on request, are only for as much of the row as lies in the window. */
static Cell clipped(const Grouping *grouping, const Cell *row, size_t column, Cell value)
{
    bool counted = grouping->table->columns[column].flags & COLUMN_ON_REQUEST;
    if (((int)column != grouping->duration && !counted) || grouping->start < 0 ||
        grouping->duration < 0 || !value.tag)
        return value;
    Time start = (Time)row[grouping->start].low, whole = (Time)row[grouping->duration].low,
         part = window_clip(grouping->window, start, start + whole);
    if (!counted)
        return cell_time(grouping->table->trace, part);
    Decimal count = cell_as_decimal(value);
    return part == whole ? value : cell_decimal(count.digits * part / whole, count.decimals);
}

static Cell summand(const Grouping *grouping, const Cell *row, const Sum *sum)
{
    Cell value = row[sum->column];
    if (sum->divisor >= 0 && (!value.tag || !row[sum->divisor].tag))
        return NO_CELL;
    if (sum->is_divisor)
        value = row[sum->divisor];
    else if (sum->divisor >= 0)
        value = cell_number((Wide)round(cell_as_real(value) * cell_as_real(row[sum->divisor])));
    return clipped(grouping, row, sum->column, value);
}

static void group_batch(void *context, const RowBatch *batch)
{
    Grouping *grouping = context;
    Subtotals *groups = &grouping->groups.of_worker[batch->rows.worker];
    KeyScratch *scratch = &grouping->scratch[batch->rows.worker];
    RESERVE(scratch->cells, grouping->keys.count);
    Cell *keys = scratch->cells.at;
    for (size_t i = 0; i < batch->rows.count; i++) {
        if (!mask_has(batch->mask, batch->position + i))
            continue;
        const Cell *row = batch->rows.cells + i * batch->rows.stride;
        for (size_t key = 0; key < grouping->keys.count; key++)
            keys[key] = row[grouping->keys.at[key]];
        Cell *sums = group_of(grouping, groups, &scratch->bytes, keys) + grouping->keys.count;
        add_to(sums++, grouping->count < 0 ? cell_number(1) : row[grouping->count]);
        EACH (sum, grouping->sums)
            add_to(sums++, summand(grouping, row, sum));
    }
}

static int by_keys(const void *a, const void *b, void *context)
{
    const Grouping *grouping = context;
    int order = 0;
    for (size_t i = 0; i < grouping->keys.count && !order; i++)
        order = cell_compare(((const Cell *)a)[i], ((const Cell *)b)[i]);
    return order;
}

/* Equal keys may have had different bytes: a text can come as a name or not, and a number with
 * more or fewer decimals. Sorting has made such rows neighbours, and here they are joined. */
static void add_distinct(Grouping *grouping, const Cell *row, Table *result)
{
    Cell *last = result->cells.count ? &LAST(result->cells) + 1 - grouping->width : NULL;
    if (!last || by_keys(last, row, grouping)) {
        memcpy(table_add_row(result), row, grouping->width * sizeof *row);
        return;
    }
    for (size_t i = 0; i < grouping->width; i++) {
        if (i >= grouping->keys.count)
            add_to(&last[i], row[i]);
        else if (row[i].tag > last[i].tag)
            last[i] = row[i];
    }
}

static void merge_group(void *context, Subtotals *into, const void *row)
{
    Grouping *grouping = context;
    const Cell *more = row;
    Cell *sums = group_of(grouping, into, &grouping->scratch[0].bytes, more);
    for (size_t i = grouping->keys.count; i < grouping->width; i++)
        add_to(&sums[i], more[i]);
}

static void add_groups(Grouping *grouping, Table *table, ColumnSet wanted, Table *result)
{
    grouping->width = result->width;
    grouping->groups = aggregator_new(grouping->width * sizeof(Cell), table->work);
    /* All keys end up with the first worker, so it borrows the arena in which they must last. */
    grouping->groups.of_worker[0].text = result->arena;
    sweep_table(table, wanted, group_batch, grouping);
    Subtotals *all = aggregator_merge(&grouping->groups, merge_group, grouping);
    result->arena = all->text;
    all->text = (Arena){0};
    aggregator_sort(&grouping->groups, by_keys, grouping);
    for (size_t i = 0; i < all->count && !work_stopped(table->work); i++)
        add_distinct(grouping, (const Cell *)all->rows + i * grouping->width, result);
    aggregator_free(&grouping->groups);
}

static void add_column(Table *result, Column column, ColumnSet *wanted, size_t index)
{
    column.name = text_keep(&result->arena, text_of(column.name)).at;
    column.flags &= ~(unsigned)(COLUMN_DETAIL | COLUMN_INDENTED);
    table_add_columns(result, &column, 1);
    *wanted |= column_bit(index);
}

static void add_sum(Grouping *grouping, uint32_t column, ColumnSet *wanted, Table *result)
{
    const Table *table = grouping->table;
    const Column *about = &table->columns[column];
    int divisor = about->divisor ? table_column(table, about->divisor) : -1;
    if ((!(about->flags & COLUMN_SUMMED) && divisor < 0) ||
        (about->flags & COLUMN_ON_REQUEST && !(table->prepared & column_bit(column))))
        return;
    add_column(result, *about, wanted, column);
    *PUSH(grouping->sums) = (Sum){column, divisor, false};
    if (divisor >= 0) {
        add_column(result, *about, wanted, (size_t)divisor);
        *PUSH(grouping->sums) = (Sum){column, divisor, true};
    }
}

static bool holds_divisor(const Grouping *grouping, size_t column)
{
    size_t first = grouping->width - grouping->sums.count;
    return column >= first && grouping->sums.at[column - first].is_divisor;
}

/* Makes one column of each ratio's two. */
static void divide_ratios(const Grouping *grouping, Table *result)
{
    size_t kept = 0;
    for (size_t column = 0; column < grouping->width; column++)
        if (!holds_divisor(grouping, column))
            result->columns[kept++] = result->columns[column];
    if (kept == grouping->width)
        return;
    result->width = result->vocabulary.count = kept;
    Cell *cells = result->cells.at;
    kept = 0;
    for (size_t i = 0; i < result->cells.count; i++) {
        if (holds_divisor(grouping, i % grouping->width))
            cells[kept - 1] = cell_calculate('/', cells[kept - 1], cells[i]);
        else
            cells[kept++] = cells[i];
    }
    result->cells.count = kept;
}

static Table *run(Grouping *grouping, Table *table)
{
    Table *result = table_new(table->trace, table->work);
    ColumnSet wanted = (grouping->start < 0 ? 0 : column_bit((size_t)grouping->start)) |
                       (grouping->count < 0 ? 0 : column_bit((size_t)grouping->count));
    ColumnSet keys = 0;
    EACH (key, grouping->keys) {
        Column column = table->columns[*key];
        column.flags &= ~(unsigned)COLUMN_ON_REQUEST;
        add_column(result, column, &keys, *key);
    }
    table_add_columns(result, &(Column){"count", UNIT_COUNT, 0}, 1);
    for (uint32_t column = 0; column < table->width; column++)
        if (!(keys & column_bit(column)))
            add_sum(grouping, column, &wanted, result);
    add_groups(grouping, table, wanted | keys, result);
    divide_ratios(grouping, result);
    EACH (note, table->notes)
        table_note(result, "%s", note->at);
    result->unavailable = table->unavailable;
    caveats_inherit(result, table, &grouping->keys);
    result->caveats.filtered = table->caveats.filtered;
    table_count(result);
    result->total = result->shown;
    result->had_rows = table->had_rows;
    return result;
}

static void free_grouping(Grouping *grouping)
{
    for (size_t worker = 0; worker < MOST_JOBS; worker++) {
        free(grouping->scratch[worker].cells.at);
        buffer_free(&grouping->scratch[worker].bytes);
    }
    free(grouping->keys.at);
    free(grouping->sums.at);
    free(grouping);
}

Table *group_table(Table *table, const TextList *keys, Window window, Error *error)
{
    Grouping *grouping = NEW(Grouping, 1);
    grouping->table = table;
    grouping->window = window;
    grouping->start = table_column(table, "start_ns");
    grouping->duration = table_column(table, "duration_ns");
    grouping->count = table_column(table, "count");
    int column = 0;
    for (size_t i = 0; column >= 0 && i < MAX(keys->count, 1); i++) {
        column =
            column_find(table->columns, table->width, keys->count ? keys->at[i] : TEXT(""), error);
        *PUSH(grouping->keys) = (uint32_t)column;
    }
    Table *result = column < 0 ? NULL : run(grouping, table);
    free_grouping(grouping);
    return result;
}
