#include "analysis/matrix.h"

#include "base/aggregator.h"
#include "trace/overlap.h"

typedef struct {
    const Trace *trace;
    const TrackList *tracks;
    const Selection *selection;
    bool by_lane;
    Work *work;
    Aggregator entries;
} Counting;

static inline void add_entry(void *context, Subtotals *into, const void *row)
{
    (void)context;
    const MatrixEntry *more = row;
    bool is_new;
    MatrixEntry *entry = subtotals_row(into, 0, KEY(more->key), &is_new);
    if (is_new) {
        *entry = *more;
        return;
    }
    entry->count += more->count;
    entry->sized += more->sized;
    entry->bytes += more->bytes;
    entry->smallest = MIN(entry->smallest, more->smallest);
    entry->largest = MAX(entry->largest, more->largest);
}

/* Lanes without a rank come first. */
static inline uint64_t key_of_end(const Counting *counting, LaneId id)
{
    const Lane *lane = &counting->trace->lanes.at[id];
    return counting->by_lane ? lane->position : (uint32_t)(lane->rank + (int64_t)1);
}

HOT static void count_track(void *context, size_t item, size_t worker)
{
    Counting *counting = context;
    const Selection *selection = counting->selection;
    const Track *track = counting->tracks->at[item];
    bool all_selected = selection->all_lanes || selection->has[track->lane];
    uint64_t sender = key_of_end(counting, track->lane) << 32;
    Overlap overlap = overlap_of_messages(track, selection->window);
    for (size_t row; overlap_next(&overlap, &row) && !work_stopped(counting->work);) {
        LaneId to = (LaneId)series_get(&track->rows, row, MESSAGE_TO);
        if (!all_selected && !selection->has[to])
            continue;
        bool sized = series_get(&track->rows, row, MESSAGE_FLAGS) & HAS_BYTES;
        int64_t bytes = sized ? series_get(&track->rows, row, MESSAGE_BYTES) : 0;
        add_entry(NULL, &counting->entries.of_worker[worker],
                  &(MatrixEntry){.key = sender | key_of_end(counting, to),
                                 .from = track->lane,
                                 .to = to,
                                 .count = 1,
                                 .sized = sized,
                                 .bytes = bytes,
                                 .smallest = sized ? bytes : INT64_MAX,
                                 .largest = sized ? bytes : INT64_MIN});
    }
    overlap_free(&overlap);
}

static int by_key(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(((const MatrixEntry *)a)->key, ((const MatrixEntry *)b)->key);
}

Matrix matrix_of(const Trace *trace, const TrackList *tracks, const Selection *selection,
                 bool by_lane, Work *work)
{
    Counting counting = {.trace = trace,
                         .tracks = tracks,
                         .selection = selection,
                         .by_lane = by_lane,
                         .work = work,
                         .entries = aggregator_new(sizeof(MatrixEntry), work)};
    work_each(work, tracks->count, count_track, &counting);
    aggregator_merge(&counting.entries, add_entry, NULL);
    aggregator_sort(&counting.entries, by_key, NULL);
    Matrix matrix;
    AGGREGATOR_FINISH(&counting.entries, matrix);
    return matrix;
}
