#include "table/sweep.h"

enum { PIECE_ROWS = 1 << 16 };

typedef struct {
    Table *table;
    ColumnSet wanted;
    BatchVisitor *visit;
    void *context;
    ARRAY(RowId) pieces;
    Cell *cells;
} Sweep;

static void fetch_positions(Fetch *fetch, const Stream *stream, uint64_t position, size_t count,
                            Cell *cells)
{
    const Table *table = fetch->table;
    for (; count && position < stream->carried_count; count--, cells += table->width)
        table->kind->fetch(fetch, stream, stream->carried[position++], 1, cells);
    if (count)
        table->kind->fetch(fetch, stream, stream_item(stream, position), count, cells);
}

static void sweep_piece(void *context, size_t piece, size_t worker)
{
    const Sweep *sweep = context;
    const Table *table = sweep->table;
    size_t index = row_stream(sweep->pieces.at[piece]);
    const Stream *stream = &table->streams.at[index];
    const Mask *mask = &stream->mask;
    Arena scratch = {0};
    Fetch fetch = {table, sweep->wanted, &scratch, {0}};
    Cell *cells = sweep->cells + worker * BATCH_ROWS * table->width;
    uint64_t position = row_position(sweep->pieces.at[piece]),
             end = MIN(position + PIECE_ROWS, mask->size);
    for (; position < end && !work_stopped(table->work); position += BATCH_ROWS) {
        size_t count = MIN(end - position, BATCH_ROWS);
        if (mask->words && !mask->words[position / 64] &&
            (count <= 64 || !mask->words[position / 64 + 1]))
            continue;
        fetch_positions(&fetch, stream, position, count, cells);
        sweep->visit(
            sweep->context,
            &(RowBatch){{cells, table->width, count, worker}, index, position, mask, &scratch});
        if (scratch.chunks)
            arena_free(&scratch);
    }
}

void sweep_table(Table *table, ColumnSet wanted, BatchVisitor *visit, void *context)
{
    Sweep sweep = {table, wanted, visit, context,
                   .cells = NEW(Cell, table->work->jobs * BATCH_ROWS * table->width)};
    for (size_t i = 0; i < table->streams.count; i++)
        for (uint64_t position = 0; position < table->streams.at[i].mask.size;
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
        for (size_t i = 0; i < 64; i += 8)
            word |= (load64(results + from + i) * 0x0102040810204080 >> 56) << i;
        batch->mask->words[(batch->position + from) / 64] &= word;
    }
}

bool sweep_filter(Table *table, const Expression *condition, Error *error)
{
    EACH (stream, table->streams)
        mask_open(&stream->mask);
    sweep_table(table, expression_columns(condition), filter_batch, &(Testing){condition, 0});
    EACH (stream, table->streams)
        mask_count(&stream->mask);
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
