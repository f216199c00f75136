/* A batch's rows for a table that is kept in file order, such as the trace's trials. Once a batch
 * knows where its rows begin, it packs the whole blocks among them while other batches do the same.
 * Only the few rows at either end are added one batch at a time. */
#pragma once

#include "load/pipeline.h"

typedef struct {
    size_t count;
    ARRAY(int64_t) values; /* each row's columns, then the end of its bytes */
    Buffer bytes;
    Series packed;
} BatchRows;

BatchRows rows_new(const Series *table);
void rows_free(BatchRows *rows);

/* `columns` repeats the table's own, so that the copy can be unrolled. */
static inline void rows_add(BatchRows *rows, const int64_t *values, size_t columns, Text bytes)
{
    RESERVE(rows->values, columns + 1);
    memcpy(rows->values.at + rows->values.count, values, columns * sizeof *values);
    buffer_add(&rows->bytes, bytes);
    rows->values.count += columns + 1;
    LAST(rows->values) = (int64_t)rows->bytes.count;
    rows->count++;
}

/* Moves them to the pipeline's table, passing its two gates as the batch of that number. */
void rows_store(BatchRows *rows, Pipeline *pipeline, uint64_t number);
