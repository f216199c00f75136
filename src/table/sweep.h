/* Visits all the shown rows of a table on all threads, in batches and in no order. */
#pragma once

#include "table/table.h"

typedef struct {
    CellRows rows;
    size_t partition;
    uint64_t position; /* of the first; the others follow, and some may be hidden */
    const Mask *mask;
    Arena *scratch; /* holds any made-up text until the next batch */
} RowBatch;

typedef void BatchVisitor(void *context, const RowBatch *batch);

void sweep_table(Table *table, ColumnSet wanted, BatchVisitor *visit, void *context);
/* Hides the rows for which the condition does not hold. */
USE_RESULT bool sweep_filter(Table *table, const Expression *condition, Error *error);
/* Counts the rows for which it holds. */
USE_RESULT bool sweep_count(Table *table, const Expression *condition, uint64_t *count,
                            Error *error);
