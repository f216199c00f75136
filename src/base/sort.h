/* Sorting: by a 64-bit key in linear time, or by comparisons. */
#pragma once

#include "base/work.h"

typedef struct {
    int64_t key;
    uint64_t item;
} Keyed;

/* Stable. */
void sort_keyed(Keyed *entries, size_t count);
/* The same, but a stop leaves the entries in any order. */
void sort_keyed_until_stopped(Keyed *entries, size_t count, Work *work);

typedef int Comparison(const void *a, const void *b, void *context);

/* qsort_r that gives up at a stop, leaving the items in any order. Returns whether it finished.
 * It adds itself to the work's total, so several can run at once. */
bool sort_until_stopped(void *items, size_t count, size_t size, Comparison *compare, void *context,
                        Work *work);

#define SORT_UNTIL_STOPPED(array, compare, context, work) \
    sort_until_stopped((array).at, (array).count, sizeof *(array).at, compare, context, work)

/* qsort for an ARRAY, which may be empty. */
#define SORT(array, compare) \
    ((array).count > 1 ? qsort((array).at, (array).count, sizeof *(array).at, compare) : (void)0)
#define SORT_WITH(array, compare, context) \
    ((array).count > 1 ? qsort_r((array).at, (array).count, sizeof *(array).at, compare, context) \
                       : (void)0)
