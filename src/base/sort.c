#include "base/sort.h"

/* Quick for input that is nearly in order, as real input is. Returns false if it has had to move
 * too much; entries with equal keys are then still in their order. */
static bool sort_by_insertion(Keyed *entries, size_t count)
{
    size_t allowance = 4096;
    for (size_t i = 1; i < count; i++) {
        Keyed moving = entries[i];
        size_t to = i;
        for (; to && entries[to - 1].key > moving.key; to--)
            entries[to] = entries[to - 1];
        entries[to] = moving;
        allowance += 8;
        if (i - to > allowance)
            return false;
        allowance -= i - to;
    }
    return true;
}

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, SMALL = 24 };

/* Most significant digit first, so that the later passes stay in the cache. */
static void sort_by_radix(Keyed *entries, Keyed *spare, size_t count, Work *work)
{
    if (count <= SMALL) {
        sort_by_insertion(entries, count);
        return;
    }
    int64_t low = INT64_MAX, high = INT64_MIN;
    bool ordered = true;
    for (size_t i = 0; i < count; i++) {
        ordered &= entries[i].key >= high;
        low = MIN(low, entries[i].key);
        high = MAX(high, entries[i].key);
    }
    if (ordered || work_stopped(work))
        return;
    int shift = MAX(64 - __builtin_clzll((uint64_t)high - (uint64_t)low) - DIGIT_BITS, 0);
    size_t ends[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        ends[(((uint64_t)entries[i].key - (uint64_t)low) >> shift) + 1]++;
    for (size_t digit = 1; digit <= DIGITS; digit++)
        ends[digit] += ends[digit - 1];
    for (size_t i = 0; i < count; i++)
        spare[ends[((uint64_t)entries[i].key - (uint64_t)low) >> shift]++] = entries[i];
    for (size_t digit = 0, from = 0; digit < DIGITS; from = ends[digit++])
        if (ends[digit] - from > 1)
            sort_by_radix(spare + from, entries + from, ends[digit] - from, work);
    memcpy(entries, spare, count * sizeof *entries);
}

void sort_keyed_until_stopped(Keyed *entries, size_t count, Work *work)
{
    if (sort_by_insertion(entries, count))
        return;
    Keyed *spare = NEW_RAW(Keyed, count);
    sort_by_radix(entries, spare, count, work);
    free(spare);
}

void sort_keyed(Keyed *entries, size_t count)
{
    sort_keyed_until_stopped(entries, count, &(Work){0});
}

/* qsort cannot be stopped, so it is given runs that take only about a millisecond. */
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

static void sort_by_merging(const Sorter *sorter, char *items, size_t count)
{
    if (work_stopped(sorter->work))
        return;
    if (count <= RUN_ITEMS) {
        qsort_r(items, count, sorter->size, sorter->compare, sorter->context);
        return;
    }
    size_t half = count / 2;
    char *right = items + half * sorter->size;
    sort_by_merging(sorter, items, half);
    sort_by_merging(sorter, right, count - half);
    if (sorter->compare(right - sorter->size, right, sorter->context) > 0)
        merge(sorter, items, half, count);
    else
        sorter->work->done += count;
}

bool sort_until_stopped(void *items, size_t count, size_t size, Comparison *compare, void *context,
                        Work *work)
{
    if (count < 2)
        return !work_stopped(work);
    Sorter sorter = {size, compare, context, work,
                     count > RUN_ITEMS ? memory_resize(NULL, count / 2, size) : NULL};
    for (size_t run = count; run > RUN_ITEMS; run /= 2)
        work->total += count;
    sort_by_merging(&sorter, items, count);
    free(sorter.spare);
    return !work_stopped(work);
}
