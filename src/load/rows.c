#include "load/rows.h"

BatchRows rows_new(const Series *table)
{
    return (BatchRows){.packer = table ? series_new(table->pool, table->columns, table->timed)
                                       : (Series){0}};
}

/* The packer's memory holds the trace's blocks, so it does not go back to the pool. */
void rows_free(BatchRows *rows)
{
    free(rows->values.at);
    buffer_free(&rows->bytes);
    free(rows->blocks.at);
}

IndexRange rows_whole_blocks(IndexRange rows, size_t before)
{
    size_t from = MIN(rows.from + (BLOCK_ROWS - before % BLOCK_ROWS) % BLOCK_ROWS, rows.to);
    return (IndexRange){from, rows.to - (rows.to - from) % BLOCK_ROWS};
}

/* The rows are laid out as series_pack wants them, but for where their bytes count from. */
void rows_pack(BatchRows *rows, IndexRange whole, SeriesBlock *blocks)
{
    size_t stride = rows->packer.columns + 1U;
    RESERVE(rows->values, ROW_PADDING);
    memset(rows->values.at + rows->values.count, 0, ROW_PADDING * sizeof *rows->values.at);
    for (size_t from = whole.from; from < whole.to; from += BLOCK_ROWS) {
        int64_t *values = rows->values.at + from * stride, *last = values + BLOCK_ROWS * stride - 1;
        int64_t start = from ? values[-1] : 0, end = *last;
        for (size_t row = 1; start && row <= BLOCK_ROWS; row++)
            values[row * stride - 1] -= start;
        *blocks++ =
            series_pack(&rows->packer, values, BLOCK_ROWS,
                        (Text){buffer_text(&rows->bytes).at + start, (size_t)(end - start)});
        *last = end;
    }
}

static void copy_rows(const BatchRows *rows, size_t from, size_t to, Series *table)
{
    for (size_t row = from; row < to; row++)
        series_add(table, rows->values.at + row * (table->columns + 1U), table->columns,
                   rows_bytes(rows, row));
}

static void append_rows(const BatchRows *rows, IndexRange whole, Series *table)
{
    copy_rows(rows, 0, whole.from, table);
    for (size_t i = 0; i < (whole.to - whole.from) / BLOCK_ROWS; i++)
        series_put_block(table, table->blocks.count, rows->blocks.at[i]);
    table->count += whole.to - whole.from;
    copy_rows(rows, whole.to, rows->count, table);
}

void rows_store(BatchRows *rows, Pipeline *pipeline, uint64_t number)
{
    gate_enter(&pipeline->gates[GATE_COUNT_ROWS], number);
    size_t before = pipeline->table_rows;
    pipeline->table_rows += rows->count;
    gate_leave(&pipeline->gates[GATE_COUNT_ROWS]);

    IndexRange whole = rows_whole_blocks((IndexRange){0, rows->count}, before);
    RESERVE(rows->blocks, rows->count / BLOCK_ROWS);
    rows_pack(rows, whole, rows->blocks.at);

    gate_enter(&pipeline->gates[GATE_APPEND_ROWS], number);
    if (rows->count)
        append_rows(rows, whole, pipeline->table);
    gate_leave(&pipeline->gates[GATE_APPEND_ROWS]);
    rows_clear(rows);
}
