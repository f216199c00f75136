#include "table/sweep.h"

/* A worker takes this many rows at a time. Pieces and batches begin on whole words of a mask, so
 * workers can hide rows without locks. */
enum { PIECE_ROWS = 1 << 16 };
_Static_assert(BATCH_ROWS == 128 && PIECE_ROWS % BATCH_ROWS == 0, "a batch is two words of a mask");

typedef struct {
    Table *table;
    ColumnSet wanted;
    BatchVisitor *visit;
    void *context;
    ARRAY(RowId) pieces;
    Cell *cells;
} Sweep;

static void fetch_positions(Fetch *fetch, const Partition *partition, uint64_t position,
                            size_t count, Cell *cells)
{
    const Table *table = fetch->table;
    for (; count && position < partition->carried_count; count--, cells += table->width)
        table->kind->fetch(fetch, partition, partition->carried[position++], 1, cells);
    if (count)
        table->kind->fetch(fetch, partition, partition_item(partition, position), count, cells);
}

static void sweep_piece(void *context, size_t piece, size_t worker)
{
    const Sweep *sweep = context;
    const Table *table = sweep->table;
    size_t index = row_partition(sweep->pieces.at[piece]);
    const Partition *partition = &table->partitions.at[index];
    const Mask *mask = &partition->mask;
    Arena scratch = {0};
    Fetch fetch = {table, sweep->wanted, &scratch, {0}};
    Cell *cells = sweep->cells + worker * BATCH_ROWS * table->width;
    uint64_t position = row_position(sweep->pieces.at[piece]),
             end = MIN(position + PIECE_ROWS, mask->size);
    /* Several columns of a whole batch overflow a first-level cache that two threads share. */
    size_t step = __builtin_popcountll(sweep->wanted) > 1 ? BATCH_ROWS / 2 : BATCH_ROWS;
    for (; position < end && !work_stopped(table->work); position += step) {
        size_t count = MIN(end - position, step);
        if (mask->words && !mask->words[position / 64] &&
            (count <= 64 || !mask->words[position / 64 + 1]))
            continue;
        fetch_positions(&fetch, partition, position, count, cells);
        sweep->visit(
            sweep->context,
            &(RowBatch){{cells, table->width, count, worker}, index, position, mask, &scratch});
        if (scratch.chunks)
            arena_free(&scratch);
    }
}

void sweep_table(Table *table, ColumnSet wanted, BatchVisitor *visit, void *context)
{
    table_prepare(table, wanted);
    Sweep sweep = {table, wanted, visit, context,
                   .cells = NEW(Cell, table->work->jobs * BATCH_ROWS * table->width)};
    for (size_t i = 0; i < table->partitions.count; i++)
        for (uint64_t position = 0; position < table->partitions.at[i].mask.size;
             position += PIECE_ROWS)
            *PUSH(sweep.pieces) = row_id(i, position);
    work_each(table->work, sweep.pieces.count, sweep_piece, &sweep);
    free(sweep.pieces.at);
    free(sweep.cells);
}

typedef struct {
    const Expression *condition;
    _Atomic uint64_t count;
} Testing;

static void filter_batch(void *context, const RowBatch *batch)
{
    const Testing *testing = context;
    uint8_t results[BATCH_ROWS] = {0};
    expression_test(testing->condition, batch->rows, results);
    for (size_t from = 0; from < batch->rows.count; from += 64) {
        uint64_t word = 0;
        /* The product gathers the low bits of eight bytes in its top byte. */
        for (size_t i = 0; i < 64; i += 8)
            word |= (load64(results + from + i) * 0x0102040810204080 >> 56) << i;
        batch->mask->words[(batch->position + from) / 64] &= word;
    }
}

bool sweep_filter(Table *table, const Expression *condition, Error *error)
{
    EACH (partition, table->partitions)
        mask_open(&partition->mask);
    sweep_table(table, expression_columns(condition), filter_batch, &(Testing){condition, 0});
    EACH (partition, table->partitions)
        mask_count(&partition->mask);
    table_count(table);
    return work_finished(table->work, error) && expression_check(condition, error);
}

static void count_batch(void *context, const RowBatch *batch)
{
    Testing *testing = context;
    uint8_t results[BATCH_ROWS];
    uint64_t count = 0;
    expression_test(testing->condition, batch->rows, results);
    for (size_t i = 0; i < batch->rows.count; i++)
        count += results[i] && mask_has(batch->mask, batch->position + i);
    testing->count += count;
}

bool sweep_count(Table *table, const Expression *condition, uint64_t *count, Error *error)
{
    Testing testing = {condition, 0};
    sweep_table(table, expression_columns(condition), count_batch, &testing);
    *count = testing.count;
    return work_finished(table->work, error) && expression_check(condition, error);
}
