#include "load/tick.h"

#include "load/direct.h"
#include "load/trim.h"

#include <assert.h>

bool tick_rescale(int64_t *values, int count, int change)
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
        lost |= tick_rescale(values, series->timed, change);
        series_add(&fresh, values, series->columns, series_bytes(series, row));
    }
    series_free(series);
    *series = fresh;
    return lost;
}

void tick_rescale_extent(Time *earliest, Time *latest, int change)
{
    if (*earliest > *latest)
        return;
    tick_rescale(earliest, 1, change);
    tick_rescale(latest, 1, change);
}

static bool rescale_drafts(Builder *builder, int change)
{
    bool lost = false;
    DraftList drafts = drafts_list(builder->drafts, builder->shards);
    EACH (draft, drafts) {
        lost |= rescale_series(&(*draft)->track->rows, change);
        trim_rescale(*draft, change);
        if ((*draft)->latest != INT64_MIN)
            tick_rescale(&(*draft)->latest, 1, change);
    }
    free((void *)drafts.at);
    return lost;
}

bool tick_change(Builder *builder, int decimals)
{
    assert(builder_allows(builder, ACCESS_TURN));
    int change = decimals - builder->decimals;
    if (change && builder->direct_tracks)
        direct_give_up(builder);
    if (!change || builder->failed)
        return false;
    bool lost = rescale_drafts(builder, change);
    EACH (lane, builder->trace->lanes) {
        tick_rescale(&lane->start, 1, change);
        tick_rescale(&lane->end, 1, change);
    }
    LinkHalves halves = links_waiting(&builder->links);
    EACH (half, halves)
        tick_rescale((*half)->record->values, MESSAGE_TIMES, change);
    free((void *)halves.at);
    tick_rescale_extent(&builder->earliest, &builder->latest, change);
    builder->decimals = decimals;
    if (builder->window_known)
        builder_know_time(builder, 0);
    return lost;
}

int tick_finest(Decimal value, int decimals)
{
    Wide scaled;
    while (decimals >= 0 && (!decimal_scale(value, decimals, &scaled) || scaled > TIME_LIMIT ||
                             scaled < -TIME_LIMIT))
        decimals--;
    return decimals;
}

int tick_finest_for_extent(Time earliest, Time latest, int unit, int decimals)
{
    return earliest > latest ? decimals
                             : tick_finest((Decimal){MAX(-earliest, latest), unit}, decimals);
}
