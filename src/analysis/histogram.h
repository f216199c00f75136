/* How many states of each name there are in each range of durations, and their time. */
#pragma once

#include "analysis/bins.h"
#include "analysis/formula.h"
#include "analysis/split.h"
#include "base/real_sum.h"

typedef struct {
    const TrackList *tracks;
    Window window;
    Split split;
    const uint8_t *wanted; /* by name, or NULL for all */
    BinWishes bins;
    /* To be read over the states that compute: a formula's counters, or one counter, or none. */
    Ids counters;
    const Formula *formula;
} HistogramQuestion;

typedef struct {
    uint64_t group; /* see split_group */
    Name type, name;
    uint32_t bin;             /* holds the durations from this edge up to the next */
    LaneId lane;              /* of its longest state */
    Time start, duration;     /* of that */
    RealSum weighted, weight; /* of the values of the counter or formula */
    uint64_t count;
    Wide total; /* clipped to the window */
} HistogramEntry;

typedef struct {
    BinEdges edges;
    Time shortest, longest;        /* of all that take any time, whatever the bins cover */
    ARRAY(HistogramEntry) entries; /* by group, type, name and bin; none for an empty bin */
} Histogram;

/* A stop leaves it without entries. */
Histogram histogram_of(const Trace *trace, const HistogramQuestion *question, Work *work);
void histogram_free(Histogram *histogram);
