#include "table/order.h"

#include "base/sort.h"
#include "table/merge.h"
#include "table/sweep.h"

enum {
    PAGE_ROWS = 4096,         /* a pass over the table sorts this many more than were asked for */
    FEW_ROWS = 8 * PAGE_ROWS, /* a table with no more is sorted whole */
    NEAR_ROWS = 1024,         /* a search reads this many in order before it makes a pass */
};

void order_by(Table *table, int column, bool descending)
{
    table_forget_sorting(table);
    table->sorting.column = column;
    table->sorting.descending = descending;
}

bool order_is_known(const Table *table, uint64_t first, size_t count)
{
    const Sorting *sorting = &table->sorting;
    return sorting->column < 0 || !count ||
           (first >= sorting->first && first + count <= sorting->first + sorting->entries.count);
}

static int by_text(const void *a, const void *b, void *trace)
{
    return text_compare(trace_text(trace, *(const Name *)a), trace_text(trace, *(const Name *)b));
}

/* Lets names be compared as numbers, where there are enough rows for that to pay. */
static void rank_names(Table *table)
{
    Sorting *sorting = &table->sorting;
    size_t count = trace_name_count(table->trace);
    if (sorting->name_order || sorting->column < 0 ||
        table->columns[sorting->column].unit != UNIT_TEXT || table->shown < count)
        return;
    Ids names = {0};
    for (Name name = 0; name < count; name++)
        *PUSH(names) = name;
    SORT_UNTIL_STOPPED(names, by_text, (void *)table->trace, table->work);
    sorting->name_order = work_stopped(table->work) ? NULL : NEW_RAW(uint32_t, count);
    for (uint32_t i = 0; sorting->name_order && i < count; i++)
        sorting->name_order[names.at[i]] = i;
    free(names.at);
}

/* Empty cells come last in both directions. */
static inline int compare_cells(const Sorting *sorting, Cell a, Cell b)
{
    if (!a.tag || !b.tag)
        return !a.tag - !b.tag;
    int order =
        sorting->name_order && cell_as_name(a) && cell_as_name(b)
            ? ORDER(sorting->name_order[cell_as_name(a)], sorting->name_order[cell_as_name(b)])
            : cell_compare(a, b);
    return sorting->descending ? -order : order;
}

static inline int compare_entries(const Sorting *sorting, const SortEntry *a, const SortEntry *b)
{
    int order = compare_cells(sorting, a->cell, b->cell);
    order = order ? order : ORDER(a->time, b->time);
    return order ? order : ORDER(a->id, b->id);
}

/* One worker's candidates. */
typedef struct {
    ARRAY(SortEntry) entries;
    bool full; /* then `worst` is the last that can still be among the best */
    SortEntry worst;
    uint64_t passed; /* rows up to the bound */
    size_t hint;
    char apart[THREADS_APART];
} Best;

/* Finds the `wanted` rows that come next after a bound, in one direction. */
typedef struct {
    Table *table;
    const Expression *condition; /* or NULL */
    const SortEntry *bound;      /* or NULL */
    int sign;                    /* 1 is forwards, and -1 backwards */
    size_t wanted;
    Best best[MOST_JOBS];
} Picking;

static int by_entry(const void *a, const void *b, void *context)
{
    const Picking *picking = context;
    return picking->sign * compare_entries(&picking->table->sorting, a, b);
}

static void keep_best(Picking *picking, Best *best)
{
    SORT_UNTIL_STOPPED(best->entries, by_entry, picking, picking->table->work);
    best->full = best->entries.count >= picking->wanted;
    best->entries.count = MIN(best->entries.count, picking->wanted);
    if (best->full && picking->wanted)
        best->worst = LAST(best->entries);
}

/* Whether no row of the batch with the same key as the entry can come before it. */
static bool ties_lose(const Picking *picking, const RowBatch *batch, const SortEntry *entry,
                      size_t *hint)
{
    const Table *table = picking->table;
    const Partition *partition = &table->partitions.at[batch->partition];
    uint64_t position = batch->position + (picking->sign > 0 ? 0 : batch->rows.count - 1);
    SortEntry edge = {
        entry->cell,
        table->merged ? table->kind->time(partition, partition_item(partition, position), hint) : 0,
        row_id(batch->partition, position)};
    return picking->sign * compare_entries(&table->sorting, &edge, entry) > 0;
}

/* Clears the flags of the rows whose keys come after the worst, or tie with it if `drops_ties`.
 * Nearly all do. */
HOT static void drop_losers(const Picking *picking, const RowBatch *batch, Cell worst,
                            bool drops_ties, uint8_t *holds)
{
    const Sorting *sorting = &picking->table->sorting;
    const Cell *cell = batch->rows.cells + sorting->column;
    size_t stride = batch->rows.stride, count = batch->rows.count;
    int sign = picking->sign, direction = sorting->descending ? -sign : sign, most = -drops_ties;
    bool is_number = cell_kind(worst) == CELL_NUMBER;
    const uint32_t *names = cell_as_name(worst) ? sorting->name_order : NULL;
    for (size_t i = 0; i < count; i++, cell += stride) {
        if (!holds[i] || !cell->tag)
            holds[i] &= sign * (!!worst.tag) <= most;
        else if (is_number && cell->tag == worst.tag && cell->high == worst.high)
            holds[i] = direction * ORDER(cell->low, worst.low) <= most;
        else if (names && cell_as_name(*cell))
            holds[i] =
                direction * ORDER(names[cell_as_name(*cell)], names[cell_as_name(worst)]) <= most;
        else
            holds[i] = sign * compare_cells(sorting, *cell, worst) <= most;
    }
}

static void pick_batch(void *context, const RowBatch *batch)
{
    Picking *picking = context;
    Table *table = picking->table;
    Sorting *sorting = &table->sorting;
    const Partition *partition = &table->partitions.at[batch->partition];
    Best *best = &picking->best[batch->rows.worker];
    uint8_t holds[BATCH_ROWS];
    if (picking->condition)
        expression_test(picking->condition, batch->rows, holds);
    else
        memset(holds, 1, sizeof holds);
    if (best->full && picking->wanted) {
        bool ties = ties_lose(picking, batch, &best->worst, &best->hint);
        if (sorting->column >= 0)
            drop_losers(picking, batch, best->worst.cell, ties, holds);
        else if (ties)
            return;
    }
    for (const uint8_t *at = holds; (at = memchr(at, 1, (size_t)(holds + batch->rows.count - at)));
         at++) {
        size_t i = (size_t)(at - holds);
        uint64_t position = batch->position + i;
        SortEntry entry = {
            sorting->column < 0
                ? NO_CELL
                : batch->rows.cells[i * batch->rows.stride + (size_t)sorting->column],
            0, row_id(batch->partition, position)};
        if (!mask_has(batch->mask, position))
            continue;
        entry.time =
            table->merged
                ? table->kind->time(partition, partition_item(partition, position), &best->hint)
                : 0;
        if (picking->bound &&
            picking->sign * compare_entries(sorting, &entry, picking->bound) <= 0) {
            best->passed++;
        } else if (picking->wanted) {
            if (batch->scratch->chunks && entry.cell.tag == CELL_TEXT)
                entry.cell = cell_text(
                    text_keep(&sorting->scratch[batch->rows.worker], cell_as_text(entry.cell)));
            *PUSH(best->entries) = entry;
        }
    }
    if (best->entries.count / 2 > MAX(picking->wanted, BATCH_ROWS))
        keep_best(picking, best);
}

static void sort_part(void *context, size_t part, size_t worker)
{
    (void)worker;
    Picking *picking = context;
    keep_best(picking, &picking->best[part]);
}

static void merge_into(Picking *picking, Best *into, Best *from)
{
    size_t mine = into->entries.count, theirs = from->entries.count;
    theirs = work_stopped(picking->table->work) ? 0 : theirs;
    RESERVE(into->entries, theirs);
    into->entries.count = MIN(mine + theirs, picking->wanted);
    for (SortEntry *all = into->entries.at; theirs && !work_stopped(picking->table->work);) {
        bool own = mine && by_entry(&all[mine - 1], &from->entries.at[theirs - 1], picking) > 0;
        all[mine + theirs - 1] = own ? all[mine - 1] : from->entries.at[theirs - 1];
        *(own ? &mine : &theirs) -= 1;
    }
    into->passed += from->passed;
    free(from->entries.at);
}

/* Makes one pass over the table. The caller frees the entries. */
static Best pick(Table *table, const Expression *condition, const SortEntry *bound, int sign,
                 size_t wanted)
{
    rank_names(table);
    Picking *picking = NEW(Picking, 1);
    *picking = (Picking){table, condition, bound, sign, wanted};
    int column = table->sorting.column;
    sweep_table(table,
                (column < 0 ? 0 : column_bit((size_t)column)) |
                    (condition ? expression_columns(condition) : 0),
                pick_batch, picking);
    size_t jobs = table->work->jobs;
    work_all(table->work, jobs, sort_part, picking);
    for (size_t step = 1; step < jobs; step *= 2)
        for (size_t part = 0; part + step < jobs; part += 2 * step)
            merge_into(picking, &picking->best[part], &picking->best[part + step]);
    Best best = picking->best[0];
    free(picking);
    return best;
}

/* Adds the next rows before or after those already sorted. */
static void extend(Table *table, int sign, size_t wanted)
{
    Sorting *sorting = &table->sorting;
    size_t known = sorting->entries.count;
    Best best = pick(table, NULL,
                     !known     ? NULL
                     : sign > 0 ? &LAST(sorting->entries)
                                : sorting->entries.at,
                     sign, wanted);
    size_t more = work_stopped(table->work) ? 0 : best.entries.count;
    if (!known && sign > 0 && more) {
        free(sorting->entries.at);
        sorting->entries.at = best.entries.at;
        sorting->entries.count = sorting->entries.room = more;
        return;
    }
    RESERVE(sorting->entries, more);
    SortEntry *entries = sorting->entries.at;
    if (sign < 0) {
        memmove(entries + more, entries, known * sizeof *entries);
        sorting->first -= more;
    }
    for (size_t i = 0; i < more; i++)
        entries[sign > 0 ? known + i : more - 1 - i] = best.entries.at[i];
    sorting->entries.count += more;
    free(best.entries.at);
}

static void restart(Sorting *sorting, uint64_t first)
{
    sorting->first = first;
    sorting->entries.count = 0;
}

void order_all(Table *table)
{
    if (order_is_known(table, 0, table->count))
        return;
    restart(&table->sorting, 0);
    extend(table, 1, table->count);
}

/* Makes the rows known, starting from what is sorted or from an end, whichever is closest. */
static void reach(Table *table, uint64_t first, uint64_t end)
{
    Sorting *sorting = &table->sorting;
    uint64_t known_end = sorting->first + sorting->entries.count;
    uint64_t before = sorting->first > first ? sorting->first - first : 0,
             after = end > known_end ? end - known_end : 0;
    if (!sorting->entries.count || before + after > MIN(end, table->shown - first)) {
        bool from_start = end <= table->shown - first || table->shown <= FEW_ROWS;
        restart(sorting, from_start ? 0 : table->shown);
        before = from_start ? 0 : table->shown - first;
        after = !from_start ? 0 : table->shown <= FEW_ROWS ? table->shown : end;
    }
    if (before)
        extend(table, -1, before + PAGE_ROWS);
    if (after)
        extend(table, 1, after + PAGE_ROWS);
}

static void sorted_rows(Table *table, uint64_t first, size_t count, RowId *ids)
{
    const Sorting *sorting = &table->sorting;
    if (!order_is_known(table, first, count))
        reach(table, first, first + count);
    /* Only a stop leaves them unknown, and then any rows will do. */
    if (!order_is_known(table, first, count)) {
        merge_rows(table, first, count, ids);
        return;
    }
    for (size_t i = 0; i < count; i++)
        ids[i] = sorting->entries.at[first - sorting->first + i].id;
}

void order_rows(Table *table, uint64_t first, size_t count, RowId *ids)
{
    if (count)
        (table->sorting.column < 0 ? merge_rows : sorted_rows)(table, first, count, ids);
}

static bool search_nearby(Table *table, const Expression *condition, bool backwards,
                          uint64_t *ordinal)
{
    uint64_t count = MIN(backwards ? *ordinal : table->count - *ordinal - 1, NEAR_ROWS);
    uint64_t first = backwards ? *ordinal - count : *ordinal + 1;
    RowId ids[NEAR_ROWS];
    uint8_t holds[NEAR_ROWS];
    Arena scratch = {0};
    Cell *cells = NEW(Cell, BATCH_ROWS * table->width);
    order_rows(table, first, count, ids);
    for (size_t from = 0; from < count; from += BATCH_ROWS) {
        CellRows rows = {cells, table->width, MIN(count - from, BATCH_ROWS), 0};
        table_fetch(&(Fetch){table, expression_columns(condition), &scratch, {0}}, ids + from,
                    rows.count, cells);
        expression_test(condition, rows, holds + from);
    }
    free(cells);
    arena_free(&scratch);
    const uint8_t *found = !count      ? NULL
                           : backwards ? memrchr(holds, 1, count)
                                       : memchr(holds, 1, count);
    if (found)
        *ordinal = first + (uint64_t)(found - holds);
    return found;
}

static SortEntry entry_at(Table *table, uint64_t ordinal)
{
    RowId id;
    order_rows(table, ordinal, 1, &id);
    const Sorting *sorting = &table->sorting;
    if (sorting->column >= 0 && order_is_known(table, ordinal, 1))
        return sorting->entries.at[ordinal - sorting->first];
    return (SortEntry){NO_CELL, table->merged ? table_time(table, id) : 0, id};
}

static uint64_t ordinal_of(Table *table, SortEntry entry)
{
    Sorting *sorting = &table->sorting;
    if (sorting->column < 0)
        return merge_ordinal(table, entry.id);
    Best following = pick(table, NULL, &entry, 1, 0);
    free(following.entries.at);
    if (work_stopped(table->work))
        return table->count;
    if (!order_is_known(table, following.passed - 1, 1)) {
        restart(sorting, following.passed - 1);
        *PUSH(sorting->entries) = entry;
    }
    return following.passed - 1;
}

bool order_search(Table *table, const Expression *condition, bool backwards, uint64_t *ordinal)
{
    if (*ordinal >= table->count)
        return false;
    table_prepare(table, expression_columns(condition));
    if (search_nearby(table, condition, backwards, ordinal))
        return true;
    SortEntry current = entry_at(table, *ordinal);
    Best found = pick(table, condition, &current, backwards ? -1 : 1, 1);
    if (!found.entries.count && found.passed) {
        free(found.entries.at);
        found = pick(table, condition, NULL, backwards ? -1 : 1, 1);
    }
    uint64_t result = found.entries.count && !work_stopped(table->work)
                          ? ordinal_of(table, found.entries.at[0])
                          : table->count;
    free(found.entries.at);
    if (result < table->count)
        *ordinal = result;
    return result < table->count;
}
