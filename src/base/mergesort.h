/* Sorting by comparison that shows progress and can be stopped. */
#pragma once

#include "base/work.h"

typedef int Comparison(const void *a, const void *b, void *context);

/* Like qsort_r. It adds itself to the work's total, so several can run at once. A stop leaves the
 * same items in no order. */
void mergesort_items(void *items, size_t count, size_t size, Comparison *compare, void *context,
                     Work *work);

#define MERGESORT(array, compare, context, work) \
    mergesort_items((array).at, (array).count, sizeof *(array).at, compare, context, work)
