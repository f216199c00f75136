#include "base/mergesort.h"

/* So few take about a millisecond. */
enum { RUN_ITEMS = 1 << 14 };

typedef struct {
    size_t size;
    Comparison *compare;
    void *context;
    Work *work;
    char *spare; /* for half of the items */
} Sorter;

static void merge(const Sorter *sorter, char *items, size_t half, size_t count)
{
    size_t size = sorter->size;
    char *left = sorter->spare, *left_end = left, *right = items + half * size;
    for (size_t i = 0; i < half; i += RUN_ITEMS) {
        if (work_stopped(sorter->work))
            return;
        left_end = mempcpy(left_end, items + i * size, MIN(half - i, RUN_ITEMS) * size);
    }
    const char *end = items + count * size;
    for (size_t i = 0; left < left_end && right < end && work_step(sorter->work, i); i++) {
        char **next = sorter->compare(left, right, sorter->context) <= 0 ? &left : &right;
        items = mempcpy(items, *next, size);
        *next += size;
    }
    memcpy(items, left, (size_t)(left_end - left));
}

static void sort(const Sorter *sorter, char *items, size_t count)
{
    if (work_stopped(sorter->work))
        return;
    if (count <= RUN_ITEMS) {
        qsort_r(items, count, sorter->size, sorter->compare, sorter->context);
        return;
    }
    size_t half = count / 2;
    char *right = items + half * sorter->size;
    sort(sorter, items, half);
    sort(sorter, right, count - half);
    if (sorter->compare(right - sorter->size, right, sorter->context) > 0)
        merge(sorter, items, half, count);
    else
        sorter->work->done += count;
}

void mergesort_items(void *items, size_t count, size_t size, Comparison *compare, void *context,
                     Work *work)
{
    if (count < 2)
        return;
    Sorter sorter = {size, compare, context, work,
                     count > RUN_ITEMS ? memory_resize(NULL, count / 2, size) : NULL};
    for (size_t run = count; run > RUN_ITEMS; run /= 2)
        work->total += count;
    sort(&sorter, items, count);
    free(sorter.spare);
}
