/* The edges of a histogram's bins, which are round and are finer where the time is. */
#pragma once

#include "base/units.h"

/* A duration's exponent and its first bits. */
enum { SPREAD_BITS = 7, SPREAD_SLOTS = 64 << SPREAD_BITS };

/* How the time is spread over the durations, to within a hundredth of a duration. */
typedef struct {
    Time shortest, longest; /* of those that take any time. With none, `shortest` is the greater */
    Wide times[SPREAD_SLOTS];
} DurationSpread;

static inline size_t spread_slot(Time duration)
{
    int zeros = __builtin_clzll((uint64_t)duration | 1);
    return (size_t)(63 - zeros) << SPREAD_BITS |
           ((uint64_t)duration << zeros >> (63 - SPREAD_BITS) & ((1 << SPREAD_BITS) - 1));
}

typedef struct {
    Time from, to;  /* only durations from one up to the other; `to` is 0 for all */
    uint64_t count; /* about how many there should be, or 0 to leave that open */
    bool linear;
} BinWishes;

typedef ARRAY(Time) BinEdges;

/* They rise from the wished start to its end, or from 0 to beyond the longest duration. */
BinEdges bins_choose(const DurationSpread *spread, BinWishes wishes);
