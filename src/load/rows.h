/* A batch's rows for a table that is kept in file order, such as the trace's trials. Once a batch
 * knows where its rows begin, it packs the whole blocks among them while other batches do the same.
 * Only the few rows at either end are added one batch at a time. */
#pragma once

#include "load/pipeline.h"

typedef struct {
    size_t from, to;
} IndexRange;

typedef struct {
    size_t count;
    ARRAY(int64_t) values; /* each row's columns, then the end of its bytes */
    Buffer bytes;
    Series packer; /* has no rows, but the memory of all that were packed */
    ARRAY(SeriesBlock) blocks;
} BatchRows;

BatchRows rows_new(const Series *table);
void rows_free(BatchRows *rows);

/* `columns` repeats the table's own, so that the copy can be unrolled. */
static inline void rows_add(BatchRows *rows, const int64_t *values, size_t columns, Text bytes)
{
    RESERVE(rows->values, columns + 1);
    copy_values(rows->values.at + rows->values.count, values, columns);
    buffer_add(&rows->bytes, bytes);
    rows->values.count += columns + 1;
    LAST(rows->values) = (int64_t)rows->bytes.count;
    rows->count++;
}

static inline void rows_clear(BatchRows *rows)
{
    rows->count = rows->values.count = rows->bytes.count = 0;
}

static inline Text rows_bytes(const BatchRows *rows, size_t row)
{
    const char *bytes = buffer_text(&rows->bytes).at;
    const int64_t *values = rows->values.at + row * (rows->packer.columns + 1U);
    return text_between(bytes + (row ? values[-1] : 0), bytes + values[rows->packer.columns]);
}

/* Those of the rows that fill whole blocks, if so many others stand before them. */
IndexRange rows_whole_blocks(IndexRange rows, size_t before);
/* Packs such rows, whose bytes rows_bytes then no longer finds. */
void rows_pack(BatchRows *rows, IndexRange whole, SeriesBlock *blocks);
/* Moves them all to the pipeline's table, passing its two gates as the batch of that number. */
void rows_store(BatchRows *rows, Pipeline *pipeline, uint64_t number);
