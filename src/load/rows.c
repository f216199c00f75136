#include "load/rows.h"

BatchRows rows_new(const Series *table)
{
    return (BatchRows){.packed = table ? series_new(table->pool, table->columns, table->timed)
                                       : (Series){0}};
}

void rows_free(BatchRows *rows)
{
    free(rows->values.at);
    buffer_free(&rows->bytes);
    /* The table has the blocks that lie in this memory, so it must not go back to the pool. */
    rows->packed.share = (PoolShare){0};
    series_free(&rows->packed);
}

static void copy_rows(const BatchRows *rows, size_t from, size_t to, Series *series)
{
    const char *bytes = buffer_text(&rows->bytes).at;
    for (size_t row = from, columns = series->columns; row < to; row++) {
        const int64_t *values = rows->values.at + row * (columns + 1);
        series_add(series, values, columns,
                   text_between(bytes + (row ? values[-1] : 0), bytes + values[columns]));
    }
}

/* The rows are laid out as series_put_block wants them, but for where their bytes count from. */
static void pack_rows(BatchRows *rows, size_t from, size_t to)
{
    Series *packed = &rows->packed;
    size_t stride = packed->columns + 1U;
    RESERVE(rows->values, ROW_PADDING);
    memset(rows->values.at + rows->values.count, 0, ROW_PADDING * sizeof *rows->values.at);
    for (; from < to; from += BLOCK_ROWS) {
        int64_t *values = rows->values.at + from * stride, *last = values + BLOCK_ROWS * stride - 1;
        int64_t start = from ? values[-1] : 0, end = *last;
        for (size_t row = 1; start && row <= BLOCK_ROWS; row++)
            values[row * stride - 1] -= start;
        series_put_block(packed, packed->blocks.count, values, BLOCK_ROWS,
                         (Text){buffer_text(&rows->bytes).at + start, (size_t)(end - start)});
        packed->count += BLOCK_ROWS;
        *last = end;
    }
}

void rows_store(BatchRows *rows, Pipeline *pipeline, uint64_t number)
{
    gate_enter(&pipeline->gates[GATE_COUNT_ROWS], number);
    size_t before = pipeline->table_rows;
    pipeline->table_rows += rows->count;
    gate_leave(&pipeline->gates[GATE_COUNT_ROWS]);

    size_t from = MIN((BLOCK_ROWS - before % BLOCK_ROWS) % BLOCK_ROWS, rows->count);
    size_t to = rows->count - (rows->count - from) % BLOCK_ROWS;
    pack_rows(rows, from, to);

    gate_enter(&pipeline->gates[GATE_APPEND_ROWS], number);
    if (rows->count) {
        copy_rows(rows, 0, from, pipeline->table);
        series_move_blocks(pipeline->table, &rows->packed);
        copy_rows(rows, to, rows->count, pipeline->table);
    }
    gate_leave(&pipeline->gates[GATE_APPEND_ROWS]);
    rows->count = rows->values.count = rows->bytes.count = 0;
}
