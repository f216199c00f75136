/* How often each exception struck, and how soon. */
#pragma once

#include "base/sort.h"
#include "table/mask.h"
#include "trace/trials.h"

typedef struct {
    int64_t code; /* -1, with no name, for crashes that named no exception */
    Name name;
    uint64_t count, immediate;
    ARRAY(Keyed) latencies; /* the measured ones as keys, rising */
} Exception;

typedef ARRAY(Exception) Exceptions;

/* Of the trials that have an outcome; the most frequent comes first. */
Exceptions exceptions_find(const Trace *trace, const Mask *mask);
void exceptions_free(Exceptions *exceptions);

/* Interpolates between neighbours. Returns -1 if nothing was measured. */
int64_t latency_percentile(const Exception *exception, unsigned percent);
/* How many are shorter. */
size_t latency_count_below(const Exception *exception, int64_t limit);

/* Bins are on a logarithmic scale, with round edges. */
enum { LATENCY_BINS_PER_DECADE = 5 };

int64_t latency_edge(size_t bin);
size_t latency_bin(int64_t latency);
