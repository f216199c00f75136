/* How many states of each name there are in each range of durations, and their time. */
#pragma once

#include "analysis/split.h"

typedef struct {
    const TrackList *tracks;
    Window window;
    Split split;
    const uint8_t *wanted; /* by name, or NULL for all */
    uint64_t bins;         /* about how many there should be, or 0 to leave that open */
    bool linear;
} HistogramQuestion;

typedef struct {
    uint64_t group; /* see split_group */
    Name type, name;
    uint32_t bin; /* holds the durations from this edge up to the next */
    LaneId lane;  /* one of those that it stands for */
    uint64_t count;
    Wide total; /* clipped to the window */
} HistogramEntry;

typedef struct {
    ARRAY(Time) edges;             /* rising from 0 to beyond the longest duration */
    ARRAY(HistogramEntry) entries; /* by group, type, name and bin; none for an empty bin */
} Histogram;

/* A stop leaves it without entries. */
Histogram histogram_of(const Trace *trace, const HistogramQuestion *question, Work *work);
void histogram_free(Histogram *histogram);
