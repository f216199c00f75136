#include "table/group.h"

#include "base/sort.h"
#include "table/doubt.h"
#include "table/sweep.h"

/* A table cannot be stopped while it grows, so keys are dealt out to many small ones. */
enum { TABLE_BITS = 6 };

/* Each row is the keys, the count and the sums. */
typedef struct {
    Dict ids[1 << TABLE_BITS];
    ARRAY(Cell) rows, keys;
    Buffer key;
    Arena text;
    char apart[64];
} Groups;

typedef struct {
    const Table *table;
    Ids keys, sums;
    size_t width;
    int start, duration, count; /* columns, or -1 */
    Window window;
    Groups groups[MOST_JOBS];
} Grouping;

static Cell *group_of(const Grouping *grouping, Groups *groups, const Cell *keys)
{
    groups->key.count = 0;
    for (size_t i = 0; i < grouping->keys.count; i++) {
        bool loose = keys[i].tag == CELL_TEXT;
        buffer_add(&groups->key, loose ? KEY(keys[i].size) : KEY(keys[i]));
        buffer_add(&groups->key, loose ? cell_as_text(keys[i]) : TEXT(""));
    }
    DictEntry probe = dict_probe(0, buffer_text(&groups->key));
    uint64_t *id = dict_put(&groups->ids[dict_hash(&probe) >> (64 - TABLE_BITS)], 0,
                            buffer_text(&groups->key));
    if (!*id) {
        *id = groups->rows.count + 1;
        for (size_t i = 0; i < grouping->width; i++) {
            Cell cell = i < grouping->keys.count ? keys[i] : NO_CELL;
            *PUSH(groups->rows) = cell.tag == CELL_TEXT
                                      ? cell_text(text_keep(&groups->text, cell_as_text(cell)))
                                      : cell;
        }
    }
    return groups->rows.at + *id - 1;
}

static void add_to(Cell *sum, Cell value)
{
    if (sum->tag == value.tag && cell_kind(value) == CELL_NUMBER)
        *sum = cell_decimal(cell_as_decimal(*sum).digits + cell_as_decimal(value).digits,
                            cell_as_decimal(value).decimals);
    else if (value.tag)
        *sum = sum->tag ? cell_calculate('+', *sum, value) : value;
}

static Cell summand(const Grouping *grouping, const Cell *row, size_t column)
{
    if ((int)column != grouping->duration || grouping->start < 0 || !row[column].tag)
        return row[column];
    Time start = (Time)row[grouping->start].low;
    return cell_time(grouping->table->trace,
                     window_clip(grouping->window, start, start + (Time)row[column].low));
}

static void group_batch(void *context, const RowBatch *batch)
{
    Grouping *grouping = context;
    Groups *groups = &grouping->groups[batch->rows.worker];
    RESERVE(groups->keys, grouping->keys.count);
    Cell *keys = groups->keys.at;
    for (size_t i = 0; i < batch->rows.count; i++) {
        if (!mask_has(batch->mask, batch->position + i))
            continue;
        const Cell *row = batch->rows.cells + i * batch->rows.stride;
        for (size_t key = 0; key < grouping->keys.count; key++)
            keys[key] = row[grouping->keys.at[key]];
        Cell *sums = group_of(grouping, groups, keys) + grouping->keys.count;
        add_to(sums++, grouping->count < 0 ? cell_number(1) : row[grouping->count]);
        EACH (column, grouping->sums)
            add_to(sums++, summand(grouping, row, *column));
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

/* One text may have come both as a name and loose, and one number with more or fewer decimals. */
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

static void gather(Grouping *grouping, Table *result)
{
    Groups *all = &grouping->groups[0];
    for (Groups *part = all + 1; part < all + result->work->jobs; part++) {
        for (size_t at = 0; at < part->rows.count && !work_stopped(result->work);
             at += grouping->width) {
            Cell *sums = group_of(grouping, all, part->rows.at + at);
            for (size_t i = grouping->keys.count; i < grouping->width; i++)
                add_to(&sums[i], part->rows.at[at + i]);
        }
    }
    sort_until_stopped(all->rows.at, all->rows.count / grouping->width,
                       grouping->width * sizeof(Cell), by_keys, grouping, result->work);
    for (size_t at = 0; at < all->rows.count && !work_stopped(result->work); at += grouping->width)
        add_distinct(grouping, all->rows.at + at, result);
    result->arena = all->text;
    all->text = (Arena){0};
}

static void add_column(Table *result, Column column, ColumnSet *wanted, size_t index)
{
    column.name = text_keep(&result->arena, text_of(column.name)).at;
    column.flags &= ~(unsigned)(COLUMN_DETAIL | COLUMN_INDENTED);
    table_add_columns(result, &column, 1);
    *wanted |= column_bit(index);
}

static Table *run(Grouping *grouping, Table *table)
{
    Table *result = table_new(table->trace, table->work);
    ColumnSet wanted = (grouping->start < 0 ? 0 : column_bit((size_t)grouping->start)) |
                       (grouping->count < 0 ? 0 : column_bit((size_t)grouping->count));
    ColumnSet keys = 0;
    EACH (key, grouping->keys)
        add_column(result, table->columns[*key], &keys, *key);
    table_add_columns(result, &(Column){"count", UNIT_COUNT, 0}, 1);
    for (uint32_t column = 0; column < table->width; column++) {
        if (!(table->columns[column].flags & COLUMN_SUMMED) || keys & column_bit(column))
            continue;
        add_column(result, table->columns[column], &wanted, column);
        *PUSH(grouping->sums) = column;
    }
    grouping->width = result->width;
    grouping->groups[0].text = result->arena;
    sweep_table(table, wanted | keys, group_batch, grouping);
    gather(grouping, result);
    EACH (note, table->notes)
        table_note(result, "%s", note->at);
    result->unavailable = table->unavailable;
    doubt_inherit(result, table, &grouping->keys);
    result->doubts.sifted = table->doubts.sifted;
    table_count(result);
    result->total = result->shown;
    result->had_rows = table->had_rows;
    return result;
}

static void *free_grouping(void *context)
{
    Grouping *grouping = context;
    for (Groups *groups = grouping->groups; groups < grouping->groups + MOST_JOBS; groups++) {
        for (size_t i = 0; i < COUNT(groups->ids); i++)
            dict_free(&groups->ids[i]);
        free(groups->rows.at);
        free(groups->keys.at);
        buffer_free(&groups->key);
        arena_free(&groups->text);
    }
    free(grouping->keys.at);
    free(grouping->sums.at);
    free(grouping);
    return NULL;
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
    if (work_stopped(table->work))
        work_in_background(free_grouping, grouping);
    else
        free_grouping(grouping);
    return result;
}
