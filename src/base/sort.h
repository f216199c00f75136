/* Stable sorting by a 64-bit key, in linear time. */
#pragma once

#include "base/memory.h"

typedef struct {
    int64_t key;
    uint64_t item;
} Keyed;

void sort_keyed(Keyed *entries, size_t count);

/* qsort for an ARRAY, which may be empty. */
#define SORT(array, compare) \
    ((array).count > 1 ? qsort((array).at, (array).count, sizeof *(array).at, compare) : (void)0)
#define SORT_WITH(array, compare, context) \
    ((array).count > 1 ? qsort_r((array).at, (array).count, sizeof *(array).at, compare, context) \
                       : (void)0)
