/* The edges depend on the spread of the durations, so there is a pass for that before the one that
 * fills the bins. */
#include "analysis/histogram.h"

#include "analysis/counter_stretch.h"
#include "base/aggregator.h"
#include "base/stream.h"
#include "trace/overlap.h"
#include "trace/state_rows.h"

#include <math.h>

typedef struct {
    const Trace *trace;
    HistogramQuestion question;
    Work *work;
    DurationSpread *spreads; /* by worker; outside the wished range they have only the extremes */
    TypeId cycles;           /* if the formula is IPC */
    Histogram histogram;
    uint32_t *first_bins; /* by slot of the spread: the lowest bin that a duration there can have */
    Aggregator entries;
} Binning;

/* As the file has it, even beyond the window. Negative if the state is not to be counted. */
static inline Time duration_of(const Binning *binning, StateRows *rows, size_t row)
{
    const uint8_t *wanted = binning->question.wanted;
    size_t slot = state_rows_seek(rows, row);
    int64_t flags = rows->columns[STATE_FLAGS][slot];
    if ((flags & FLAG_STATUS) == STATUS_UNCLOSED ||
        (wanted && !wanted[rows->columns[STATE_NAME][slot]]))
        return -1;
    return flags & FLAG_CUT ? state_recorded_span(rows->track, row)
                            : rows->columns[STATE_SPAN][slot];
}

static inline bool is_wished(BinWishes wishes, Time duration)
{
    return duration >= wishes.from && (!wishes.to || duration < wishes.to);
}

HOT static void measure_track(void *context, size_t item, size_t worker)
{
    Binning *binning = context;
    const Track *track = binning->question.tracks->at[item];
    DurationSpread *spread = &binning->spreads[worker];
    Window window = binning->question.window;
    StateRows rows;
    state_rows_start(&rows, track, STATE_FLAGS);
    Overlap overlap = overlap_of_intervals(track, binning->question.window);
    for (size_t row; overlap_next(&overlap, &row) && !work_stopped(binning->work);) {
        Time duration = duration_of(binning, &rows, row);
        if (duration <= 0)
            continue;
        spread->shortest = MIN(spread->shortest, duration);
        spread->longest = MAX(spread->longest, duration);
        Name name = (Name)rows.columns[STATE_NAME][row % BLOCK_ROWS];
        if (is_wished(binning->question.bins, duration) &&
            (binning->question.wanted || trace_role(binning->trace, name) != ROLE_IDLE))
            spread->times[spread_slot(duration)] += MIN(duration, window.to - window.from);
    }
    overlap_free(&overlap);
}

static void choose_edges(Binning *binning)
{
    size_t jobs = binning->work->jobs;
    DurationSpread *all = binning->spreads = NEW(DurationSpread, jobs);
    for (size_t worker = 0; worker < jobs; worker++)
        all[worker].shortest = TIME_LIMIT;
    work_each(binning->work, binning->question.tracks->count, measure_track, binning);
    for (size_t worker = 1; worker < jobs; worker++) {
        all->shortest = MIN(all->shortest, all[worker].shortest);
        all->longest = MAX(all->longest, all[worker].longest);
        for (size_t slot = 0; slot < SPREAD_SLOTS; slot++)
            all->times[slot] += all[worker].times[slot];
    }
    binning->histogram =
        (Histogram){bins_choose(all, binning->question.bins), all->shortest, all->longest};
    free(all);
}

static uint32_t *find_first_bins(const BinEdges *edges)
{
    uint32_t *bins = NEW_RAW(uint32_t, SPREAD_SLOTS + 1), bin = 0;
    for (size_t slot = 0; slot <= SPREAD_SLOTS; slot++) {
        while (bin + 2 < edges->count && spread_slot(edges->at[bin + 1]) < slot)
            bin++;
        bins[slot] = bin;
    }
    return bins;
}

/* A slot mostly lies in one bin, so that there is nothing to search. */
static inline uint32_t bin_of(const Binning *binning, Time duration)
{
    const uint32_t *first = binning->first_bins + spread_slot(duration);
    uint32_t bin = first[0];
    for (uint32_t left = first[1] - bin + 1; left > 1; left -= left / 2)
        bin += binning->histogram.edges.at[bin + left / 2] <= duration ? left / 2 : 0;
    return bin;
}

/* Adds all but the values. */
static inline HistogramEntry *add_counts(Subtotals *into, const HistogramEntry *more)
{
    uint64_t key[] = {more->group << 32 | more->bin, more->name};
    bool is_new;
    HistogramEntry *entry = subtotals_row(into, more->type, KEY(key), &is_new);
    if (is_new) {
        *entry = *more;
        entry->weighted = entry->weight = (RealSum){0};
        return entry;
    }
    entry->count += more->count;
    entry->total += more->total;
    int order = ORDER(more->duration, entry->duration);
    order = order ? order : ORDER(entry->start, more->start);
    if (order > 0 || (!order && more->lane < entry->lane)) {
        entry->lane = more->lane;
        entry->start = more->start;
        entry->duration = more->duration;
    }
    return entry;
}

static void add_entry(void *context, Subtotals *into, const void *row)
{
    (void)context;
    const HistogramEntry *more = row;
    HistogramEntry *entry = add_counts(into, more);
    real_sum_merge(&entry->weighted, &more->weighted);
    real_sum_merge(&entry->weight, &more->weight);
}

/* An increase counts as its rate. IPC is weighed by cycles, so that its mean is all instructions
 * over all cycles, and anything else by time. */
static void add_value(const Binning *binning, StretchReader *reader, const Track *track, size_t row,
                      HistogramEntry *entry)
{
    const Trace *trace = binning->trace;
    const HistogramQuestion *question = &binning->question;
    Cell values[MOST_TABLE_COLUMNS];
    Time from = state_start(track, row), to = state_end(track, row);
    if (!counter_stretch_applies(trace, track, row))
        return;
    Time covered = counter_stretch_read(reader, from, to, values, binning->work);
    if (!counter_stretch_is_covered(covered, from, to))
        return;
    const Formula *formula = question->formula;
    double value =
               cell_as_real(formula ? formula_apply(formula, trace, values, covered) : values[0]),
           weight = (double)covered;
    if (!formula && trace_type(trace, question->counters.at[0])->meaning == MEANING_INCREASE)
        value *= (double)POWER_OF_TEN[trace->decimals] / weight;
    for (size_t i = 0; i < question->counters.count; i++)
        if (question->counters.at[i] == binning->cycles)
            weight = cell_as_real(values[i]);
    if (isfinite(value * weight)) {
        real_sum_add(&entry->weighted, value * weight);
        real_sum_add(&entry->weight, weight);
    }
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
    const Ids *counters = &binning->question.counters;
    StretchReader reader =
        counters->count ? counter_stretch_reader(trace, track->lane, counters) : (StretchReader){0};
    StateRows rows;
    state_rows_start(&rows, track, STATE_FLAGS);
    Overlap overlap = overlap_of_intervals(track, window);
    for (size_t row; overlap_next(&overlap, &row) && !work_stopped(binning->work);) {
        Time duration = duration_of(binning, &rows, row);
        if (!is_wished(binning->question.bins, duration))
            continue;
        size_t slot = row % BLOCK_ROWS;
        entry.name = (Name)rows.columns[STATE_NAME][slot];
        entry.bin = bin_of(binning, duration);
        entry.start = rows.columns[STATE_START][slot];
        entry.duration = duration;
        entry.total =
            window_clip(window, entry.start, entry.start + rows.columns[STATE_SPAN][slot]);
        HistogramEntry *sum = add_counts(&binning->entries.of_worker[worker], &entry);
        if (counters->count)
            add_value(binning, &reader, track, row, sum);
    }
    if (counters->count)
        counter_stretch_free(&reader);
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

static Histogram count_states(const Trace *trace, const HistogramQuestion *question, Work *work)
{
    Binning binning = {.trace = trace,
                       .question = *question,
                       .work = work,
                       .entries = aggregator_new(sizeof(HistogramEntry), work)};
    binning.cycles = question->formula && question->formula->built_in
                         ? formula_counter(trace, CYCLES_COUNTER)
                         : NO_TYPE;
    choose_edges(&binning);
    binning.first_bins = find_first_bins(&binning.histogram.edges);
    work_each(work, question->tracks->count, bin_track, &binning);
    free(binning.first_bins);
    aggregator_merge(&binning.entries, add_entry, NULL);
    aggregator_sort(&binning.entries, by_name_and_bin, (void *)trace);
    AGGREGATOR_FINISH(&binning.entries, binning.histogram.entries);
    return binning.histogram;
}

static void pass_histogram(Stream *stream, Histogram *histogram)
{
    STREAM(stream, *histogram);
    STREAM_ARRAY(stream, histogram->edges);
    STREAM_ARRAY(stream, histogram->entries);
}

/* Memos stay until the end, and each window has its own, so only small ones are kept. */
enum { MOST_KEPT_ENTRIES = 20000 };

Histogram histogram_of(const Trace *trace, const HistogramQuestion *question, Work *work)
{
    BinWishes bins = question->bins;
    if (question->wanted || question->counters.count || bins.to || bins.count || bins.linear)
        return count_states(trace, question, work);
    Memos *memos = &trace->cache->memos;
    Buffer tracks = {0};
    memo_add_tracks(&tracks, question->tracks);
    MemoKey key = {"histogram", question->window, question->split, buffer_text(&tracks)};
    Text kept = memos_find(memos, key);
    Histogram histogram = {0};
    if (kept.at)
        pass_histogram(&(Stream){.input = kept}, &histogram);
    else
        histogram = count_states(trace, question, work);
    if (!kept.at && histogram.entries.count <= MOST_KEPT_ENTRIES && !work_stopped(work)) {
        Buffer bytes = {0};
        pass_histogram(&(Stream){&bytes}, &histogram);
        memos_keep(memos, key, bytes.at, bytes.count);
    }
    buffer_free(&tracks);
    return histogram;
}

void histogram_free(Histogram *histogram)
{
    free(histogram->edges.at);
    free(histogram->entries.at);
}
