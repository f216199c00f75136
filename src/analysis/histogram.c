/* The edges depend on the range of the durations, so there is a pass for that before the one that
 * fills the bins. */
#include "analysis/histogram.h"

#include "base/aggregator.h"
#include "trace/overlap.h"

#include <math.h>

enum { LINEAR_BINS = 40, MOST_BINS = 4096 };

/* Of the states that take any time. With none, `shortest` is the greater. */
typedef struct {
    Time shortest, longest;
} DurationRange;

typedef struct {
    const Trace *trace;
    HistogramQuestion question;
    Work *work;
    DurationRange ranges[MOST_JOBS];
    Histogram histogram;
    Aggregator entries;
} Binning;

/* As the file has it, even beyond the window. Negative if the state is not to be counted. */
static inline Time duration_of(const Binning *binning, const Track *track, size_t row)
{
    const uint8_t *wanted = binning->question.wanted;
    int64_t flags = state_flags(track, row);
    if ((flags & FLAG_STATUS) == STATUS_UNCLOSED || (wanted && !wanted[state_name(track, row)]))
        return -1;
    return flags & FLAG_CUT ? state_recorded_span(track, row)
                            : series_get(&track->rows, row, STATE_SPAN);
}

HOT static void measure_track(void *context, size_t item, size_t worker)
{
    Binning *binning = context;
    const Track *track = binning->question.tracks->at[item];
    DurationRange range = binning->ranges[worker];
    Overlap overlap = overlap_of_intervals(track, binning->question.window);
    for (size_t row; overlap_next(&overlap, &row) && !work_stopped(binning->work);) {
        Time duration = duration_of(binning, track, row);
        range.shortest = duration > 0 ? MIN(range.shortest, duration) : range.shortest;
        range.longest = MAX(range.longest, duration);
    }
    overlap_free(&overlap);
    binning->ranges[worker] = range;
}

static DurationRange measure_range(Binning *binning)
{
    DurationRange all = {.shortest = TIME_LIMIT, .longest = 0};
    for (size_t worker = 0; worker < binning->work->jobs; worker++)
        binning->ranges[worker] = all;
    work_each(binning->work, binning->question.tracks->count, measure_track, binning);
    for (size_t worker = 0; worker < binning->work->jobs; worker++) {
        all.shortest = MIN(all.shortest, binning->ranges[worker].shortest);
        all.longest = MAX(all.longest, binning->ranges[worker].longest);
    }
    return all;
}

static void add_even_edges(Histogram *histogram, Time first, Time step, Time longest)
{
    for (Time edge = MAX(first, step); LAST(histogram->edges) <= longest; edge += step)
        *PUSH(histogram->edges) = edge;
}

/* They go 1, 2, 5, 10, unless a number of bins is wanted. */
static void add_growing_edges(Histogram *histogram, Time shortest, Time longest, uint64_t bins)
{
    Time edge = 1;
    while (units_round_step(edge + 1) <= shortest)
        edge = units_round_step(edge + 1);
    double factor = bins ? pow((double)(longest + 1) / (double)edge, 1 / (double)bins) : 0;
    while (LAST(histogram->edges) <= longest) {
        *PUSH(histogram->edges) = edge;
        Wide next = bins ? (Wide)ceil((double)edge * factor) : units_round_step(edge + 1);
        edge = (Time)CLAMP(next, edge + 1, INT64_MAX);
    }
}

static void choose_edges(Histogram *histogram, const HistogramQuestion *question,
                         DurationRange range)
{
    Time longest = range.longest, shortest = MIN(range.shortest, longest);
    uint64_t bins = MIN(question->bins, MOST_BINS);
    *PUSH(histogram->edges) = 0;
    if (question->linear) {
        Time step = units_round_step(longest / (Time)(bins ? bins : LINEAR_BINS) + 1);
        add_even_edges(histogram, 0, step, longest);
    } else if (!bins && longest / 10 < shortest) {
        /* In so narrow a range, three bins to a decade would hide any imbalance. */
        Time step = units_round_step(MAX(longest - shortest, longest / 10) / LINEAR_BINS + 1);
        add_even_edges(histogram, shortest - shortest % step, step, longest);
    } else {
        add_growing_edges(histogram, shortest, longest, bins);
    }
}

static inline uint32_t bin_of(const Histogram *histogram, Time duration)
{
    uint32_t bin = 0;
    for (uint32_t left = (uint32_t)histogram->edges.count - 1; left > 1; left -= left / 2)
        bin += histogram->edges.at[bin + left / 2] <= duration ? left / 2 : 0;
    return bin;
}

static inline void add_entry(void *context, Subtotals *into, const void *row)
{
    (void)context;
    const HistogramEntry *more = row;
    uint64_t key[] = {more->group << 32 | more->bin, more->name};
    bool is_new;
    HistogramEntry *entry = subtotals_row(into, more->type, KEY(key), &is_new);
    if (is_new) {
        *entry = *more;
        return;
    }
    entry->count += more->count;
    entry->total += more->total;
}

HOT static void bin_track(void *context, size_t item, size_t worker)
{
    Binning *binning = context;
    const Trace *trace = binning->trace;
    const Track *track = binning->question.tracks->at[item];
    Window window = binning->question.window;
    HistogramEntry entry = {.group =
                                split_group(binning->question.split, &trace->lanes.at[track->lane]),
                            .type = trace_type(trace, track->type)->name,
                            .lane = track->lane,
                            .count = 1};
    Overlap overlap = overlap_of_intervals(track, window);
    for (size_t row; overlap_next(&overlap, &row) && !work_stopped(binning->work);) {
        Time duration = duration_of(binning, track, row);
        if (duration < 0)
            continue;
        entry.name = state_name(track, row);
        entry.bin = bin_of(&binning->histogram, duration);
        entry.total = window_clip(window, state_start(track, row), state_end(track, row));
        add_entry(NULL, &binning->entries.of_worker[worker], &entry);
    }
    overlap_free(&overlap);
}

static int by_name_and_bin(const void *a, const void *b, void *trace)
{
    const HistogramEntry *left = a, *right = b;
    int order = ORDER(left->group, right->group);
    order = order || left->type == right->type
                ? order
                : text_compare(trace_text(trace, left->type), trace_text(trace, right->type));
    order = order || left->name == right->name
                ? order
                : text_compare(trace_text(trace, left->name), trace_text(trace, right->name));
    return order ? order : ORDER(left->bin, right->bin);
}

Histogram histogram_of(const Trace *trace, const HistogramQuestion *question, Work *work)
{
    Binning binning = {.trace = trace,
                       .question = *question,
                       .work = work,
                       .entries = aggregator_new(sizeof(HistogramEntry), work)};
    choose_edges(&binning.histogram, question, measure_range(&binning));
    work_each(work, question->tracks->count, bin_track, &binning);
    aggregator_merge(&binning.entries, add_entry, NULL);
    aggregator_sort(&binning.entries, by_name_and_bin, (void *)trace);
    AGGREGATOR_FINISH(&binning.entries, binning.histogram.entries);
    return binning.histogram;
}

void histogram_free(Histogram *histogram)
{
    free(histogram->edges.at);
    free(histogram->entries.at);
}
