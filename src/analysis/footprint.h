/* Each rank's memory footprint, and how the ranks compare. */
#pragma once

#include "trace/samples.h"

typedef enum { FIGURE_RSS, FIGURE_HWM, FIGURE_GROWTH, FIGURE_COUNT } Figure;

#define NO_FIGURE INT64_MIN

/* Of one rank's samples in the window. */
typedef struct {
    int64_t
        figures[FIGURE_COUNT]; /* the last RSS, the highest HWM, and the last RSS less the first */
    int64_t first_rss;
    Time first_time, last_time; /* of the samples that have an RSS */
    size_t first, count;        /* sample numbers */
    bool grows;                 /* unlike the others */
} Footprint;

/* In bytes per second; NaN unless time has passed between its samples. */
double footprint_growth_rate(const Trace *trace, const Footprint *footprint);

/* One figure across the ranks that have it. */
typedef struct {
    size_t ranks;
    int64_t least, mean, most;
    LaneId least_lane, most_lane;
    Wide sum;
} Spread;

typedef struct {
    const Trace *trace;
    Footprint *lanes;
    Ids order; /* the selected lanes with samples: growing ones, unfinished ones, then the rest */
    size_t growing, unfinished;
    int64_t usual_growth;
    int64_t least_rss, most_rss; /* of any sample */
    Spread spreads[FIGURE_COUNT];
    size_t *starts, *rows; /* where each lane begins in `rows`; the samples by lane */
} Footprints;

/* footprints_row and footprints_get work only if they are `indexed`. */
Footprints footprints_find(const Trace *trace, const Selection *selection, bool indexed,
                           Work *work);
void footprints_free(Footprints *footprints);

/* Where in Trace.samples a lane's sample is. */
static inline size_t footprints_row(const Footprints *footprints, LaneId lane, size_t sample)
{
    return footprints->rows[footprints->starts[lane] + sample];
}

static inline int64_t footprints_get(const Footprints *footprints, LaneId lane, size_t sample,
                                     int column)
{
    return series_get(&footprints->trace->samples, footprints_row(footprints, lane, sample),
                      column);
}
