#include "load/tick.h"

#include "load/eager.h"
#include "load/trim.h"

/* Spelled zeros are honoured this far, since a producer that writes them will use them later. */
enum { SPELLED_DECIMALS = 9, FINEST_DECIMALS = 18 };

/* This and the like return whether any digit was lost. */
static bool rescale_values(int64_t *values, int count, int change)
{
    bool lost = false;
    for (int i = 0; i < count; i++) {
        lost |= change < 0 && values[i] % POWER_OF_TEN[-change];
        values[i] = time_rescaled(values[i], change);
    }
    return lost;
}

static bool rescale_series(Series *series, int change)
{
    bool lost = false;
    series_seal(series);
    Series fresh = series_new(series->pool, series->columns, series->timed);
    for (size_t row = 0; row < series->count; row++) {
        int64_t values[MOST_COLUMNS];
        series_row(series, row, values);
        lost |= rescale_values(values, series->timed, change);
        series_add(&fresh, values, series->columns, series_bytes(series, row));
    }
    series_free(series);
    *series = fresh;
    return lost;
}

static void rescale_extent(Time *earliest, Time *latest, int change)
{
    if (*earliest > *latest)
        return;
    rescale_values(earliest, 1, change);
    rescale_values(latest, 1, change);
}

static bool rescale_stored(Builder *builder, int decimals)
{
    int change = decimals - builder->decimals;
    if (change && builder->eager_tracks)
        eager_lose(builder);
    if (!change || builder->failed)
        return false;
    bool lost = false;
    TrackList tracks = trace_tracks(builder->trace);
    EACH (track, tracks) {
        lost |= rescale_series(&(*track)->rows, change);
        trim_rescale(*track, change);
        if ((*track)->latest != INT64_MIN)
            rescale_values(&(*track)->latest, 1, change);
    }
    free((void *)tracks.at);
    EACH (lane, builder->trace->lanes) {
        rescale_values(&lane->start, 1, change);
        rescale_values(&lane->end, 1, change);
    }
    Halves halves = links_waiting(&builder->links);
    EACH (half, halves)
        rescale_values((*half)->record->values, MESSAGE_TIMES, change);
    free((void *)halves.at);
    rescale_extent(&builder->earliest, &builder->latest, change);
    builder->decimals = decimals;
    if (builder->window_known)
        builder_know_time(builder, 0);
    return lost;
}

static bool rescale_batch(Batch *batch, int decimals)
{
    bool lost = false;
    int change = decimals - batch->decimals;
    for (size_t shard = 0; change && shard < batch->builder->shards; shard++) {
        for (size_t at = 0; at < batch->records[shard].count;) {
            Record *record = (Record *)(batch->records[shard].at + at);
            lost |= rescale_values(record->values, record_times(record->kind), change);
            at += record_words(record);
        }
    }
    rescale_extent(&batch->earliest, &batch->latest, change);
    batch->decimals = decimals;
    return lost;
}

/* The finest tick up to `decimals` in which the value fits, or -1. */
static int fitting(Decimal value, int decimals)
{
    Wide scaled;
    while (decimals >= 0 && (!decimal_scale(value, decimals, &scaled) || scaled > TIME_LIMIT ||
                             scaled < -TIME_LIMIT))
        decimals--;
    return decimals;
}

static int fitting_extent(Time earliest, Time latest, int unit, int decimals)
{
    return earliest > latest ? decimals
                             : fitting((Decimal){MAX(-earliest, latest), unit}, decimals);
}

static void choose_tick(Batch *batch, int wanted)
{
    Builder *builder = batch->builder;
    int decimals = fitting_extent(batch->earliest, batch->latest, batch->decimals, wanted);
    decimals = fitting_extent(builder->earliest, builder->latest, builder->decimals, decimals);
    bool lost = rescale_stored(builder, decimals);
    if (rescale_batch(batch, decimals) || lost)
        batch_problem(batch, PROBLEM_LOST_DIGITS,
                      "times are so large that earlier ones are rounded to %d decimals", decimals);
}

void tick_agree(Batch *batch)
{
    if (batch->decimals != batch->builder->decimals)
        choose_tick(batch, MAX(batch->decimals, batch->builder->decimals));
}

static bool fits_exactly(const Batch *batch, Decimal time)
{
    return time.decimals <= batch->decimals && fitting(time, batch->decimals) == batch->decimals;
}

bool batch_time(Batch *batch, Decimal time, Time *ticks)
{
    int spelled = MIN(time.decimals, SPELLED_DECIMALS);
    time = decimal_shortest(time);
    if (!fits_exactly(batch, time) || spelled > MAX(batch->decimals, batch->spelled)) {
        batch->spelled = MAX(batch->spelled, spelled);
        Trace *trace = batch_turn(batch);
        int decimals =
            fitting(time, MIN(MAX(MAX(time.decimals, spelled), batch->decimals), FINEST_DECIMALS));
        if (decimals < 0) {
            builder_fail(batch->builder, "%s:%lu: a time overflows the limit of 2^62 ticks",
                         LAST(trace->files), (unsigned long)place_line(batch->base + batch->line));
            return false;
        }
        choose_tick(batch, decimals);
        if (time.decimals > batch->decimals)
            batch_problem(batch, PROBLEM_LOST_DIGITS,
                          "the time has %d decimals, and only %d fit in 64 bits", time.decimals,
                          batch->decimals);
    }
    Wide scaled = 0;
    bool fits = decimal_scale(time, batch->decimals, &scaled);
    *ticks = (Time)scaled;
    batch_see(batch, *ticks);
    return fits;
}
