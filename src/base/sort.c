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

enum { FEW_RUNS = 16 };

/* Returns the number of rising runs, or 0 if they are more than a few. */
static size_t find_runs(const Keyed *entries, size_t count, size_t starts[FEW_RUNS + 2])
{
    size_t runs = 1;
    starts[0] = 0;
    for (size_t i = 1; i < count && runs <= FEW_RUNS; i++)
        if (RARELY(entries[i].key < entries[i - 1].key))
            starts[runs++] = i;
    starts[runs] = count;
    return runs <= FEW_RUNS ? runs : 0;
}

static void merge_two(const Keyed *left, const Keyed *right, const Keyed *end, Keyed *out)
{
    const Keyed *middle = right;
    while (left < middle && right < end) {
        bool takes_right = right->key < left->key;
        *out++ = *(takes_right ? right : left);
        right += takes_right;
        left += !takes_right;
    }
    out = mempcpy(out, left, (size_t)(middle - left) * sizeof *out);
    memcpy(out, right, (size_t)(end - right) * sizeof *out);
}

/* Lists that are put together from a few ordered ones are common, and merging is faster for them.
 */
static bool sort_by_runs(Keyed *entries, Keyed *spare, size_t count, Work *work)
{
    size_t starts[FEW_RUNS + 2], runs = find_runs(entries, count, starts);
    Keyed *from = entries, *to = spare;
    for (size_t width = 1; width < runs && !work_stopped(work); width *= 2) {
        for (size_t run = 0; run < runs; run += 2 * width)
            merge_two(from + starts[run], from + starts[MIN(run + width, runs)],
                      from + starts[MIN(run + 2 * width, runs)], to + starts[run]);
        Keyed *merged = to;
        to = from;
        from = merged;
    }
    if (from != entries)
        memcpy(entries, from, count * sizeof *entries);
    return runs;
}

void sort_keyed_until_stopped(Keyed *entries, size_t count, Work *work)
{
    if (sort_by_insertion(entries, count))
        return;
    Keyed *spare = NEW_RAW(Keyed, count);
    if (!sort_by_runs(entries, spare, count, work))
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
