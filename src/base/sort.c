#include "base/sort.h"

/* Real input is nearly in order. Gives up, leaving a stable permutation, if this is not. */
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
static void sort_by_radix(Keyed *entries, Keyed *spare, size_t count)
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
    if (ordered)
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
            sort_by_radix(spare + from, entries + from, ends[digit] - from);
    memcpy(entries, spare, count * sizeof *entries);
}

void sort_keyed(Keyed *entries, size_t count)
{
    if (sort_by_insertion(entries, count))
        return;
    Keyed *spare = NEW_RAW(Keyed, count);
    sort_by_radix(entries, spare, count);
    free(spare);
}
