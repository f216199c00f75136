#include "analysis/latency.h"

static Exception *exception_of(Exceptions *exceptions, Dict *known, const Series *trials,
                               size_t row)
{
    int64_t key[] = {series_get(trials, row, TRIAL_CODE), series_get(trials, row, TRIAL_EXCEPTION)};
    uint64_t *slot = dict_put(known, 0, KEY(key));
    if (!*slot) {
        *PUSH(*exceptions) = (Exception){.code = key[0], .name = (Name)key[1]};
        *slot = exceptions->count;
    }
    return &exceptions->at[*slot - 1];
}

static int by_count(const void *left, const void *right, void *context)
{
    const Exception *a = left, *b = right;
    if (a->count != b->count)
        return ORDER(b->count, a->count);
    return a->code != b->code
               ? ORDER((uint64_t)a->code, (uint64_t)b->code)
               : text_compare(trace_text(context, a->name), trace_text(context, b->name));
}

Exceptions exceptions_find(const Trace *trace, const Mask *mask)
{
    const Series *trials = &trace->trials;
    Exceptions exceptions = {0};
    Dict known = {0};
    for (size_t row = mask_next(mask, 0); row < mask->size; row = mask_next(mask, row + 1)) {
        Outcome outcome = trial_flags(trace, row).outcome;
        if (outcome == OUTCOME_NONE ||
            (outcome != OUTCOME_CRASH && !series_get(trials, row, TRIAL_EXCEPTION)))
            continue;
        Exception *exception = exception_of(&exceptions, &known, trials, row);
        int64_t latency = series_get(trials, row, TRIAL_LATENCY);
        exception->count++;
        exception->immediate += latency == 0;
        if (latency > 0)
            *PUSH(exception->latencies) = (Keyed){latency, row};
    }
    dict_free(&known);
    EACH (exception, exceptions)
        sort_keyed(exception->latencies.at, exception->latencies.count);
    SORT_WITH(exceptions, by_count, (void *)trace);
    return exceptions;
}

void exceptions_free(Exceptions *exceptions)
{
    EACH (exception, *exceptions)
        free(exception->latencies.at);
    free(exceptions->at);
}

int64_t latency_percentile(const Exception *exception, unsigned percent)
{
    if (!exception->latencies.count)
        return -1;
    size_t place = (exception->latencies.count - 1) * percent, part = place % 100;
    const Keyed *below = &exception->latencies.at[place / 100];
    return below->key + (part ? (int64_t)((Wide)(below[1].key - below->key) * part / 100) : 0);
}

size_t latency_count_below(const Exception *exception, int64_t limit)
{
    size_t low = 0, high = exception->latencies.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (exception->latencies.at[middle].key < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* From 10 ns up, which is finer than any log. */
int64_t latency_edge(size_t bin)
{
    static const int64_t LEADS[LATENCY_BINS_PER_DECADE] = {10, 16, 25, 40, 63};
    size_t decade = bin / LATENCY_BINS_PER_DECADE;
    return decade < 18 ? LEADS[bin % LATENCY_BINS_PER_DECADE] * POWER_OF_TEN[decade] : INT64_MAX;
}

size_t latency_bin(int64_t latency)
{
    size_t bin = 0;
    while (latency_edge(bin + 1) <= MIN(latency, INT64_MAX - 1))
        bin++;
    return bin;
}
