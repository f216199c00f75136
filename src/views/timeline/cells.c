#include "views/timeline/cells.h"

#include "analysis/counters.h"
#include "trace/index.h"
#include "trace/level.h"
#include "views/timeline/phased.h"
#include "views/timeline/slices.h"

#include <math.h>

typedef struct {
    const Timeline *timeline;
    Time *edges; /* of the columns */
    Tally *tallies;
} Filling;

static inline bool has_column(const Filling *filling, size_t column)
{
    return column < filling->timeline->picture->columns &&
           !work_stopped(filling->timeline->scope->work);
}

static inline double level_of(const Trace *trace, const Track *track, size_t row)
{
    const Type *type = trace_type(trace, track->type);
    double value = cell_as_real(counter_value(type, track, row));
    if (type->meaning != MEANING_INCREASE)
        return value;
    Time span = series_get(&track->rows, row, COUNTER_SPAN);
    return value > (double)counter_limit(trace, span)
               ? NAN
               : value / (double)span * pow(10, trace->decimals);
}

/* The mean over the time of each cell that has a value. */
HOT static void fill_levels(const Filling *filling, const Track *track, float *levels)
{
    const Time *edges = filling->edges;
    Work *work = filling->timeline->scope->work;
    for (size_t column = 0, near = 0; has_column(filling, column); column++) {
        Window cell = {edges[column], MAX(edges[column + 1], edges[column] + 1), false};
        TrackPoint point = track_point(track, cell.from, near);
        near = series_find_near(&track->rows, cell.to, point.row);
        double sum = 0, time = 0;
        for (size_t row = MIN(point.top, point.row); row < near && !work_stopped(work);
             row = MAX(row + 1, point.row)) {
            double overlap =
                (double)window_clip(cell, state_start(track, row), state_end(track, row));
            double value =
                overlap > 0 ? level_of(filling->timeline->scope->trace, track, row) : NAN;
            sum += isnan(value) ? 0 : value * overlap;
            time += isnan(value) ? 0 : overlap;
        }
        levels[column] = time > 0 ? (float)(sum / time) : NAN;
    }
}

static void mark_events(const Filling *filling, Band *band)
{
    const Trace *trace = filling->timeline->scope->trace;
    size_t columns = filling->timeline->picture->columns;
    EACH (entry, *trace_lane_tracks(trace, band->lane)) {
        if (trace_type(trace, entry->type)->kind != KIND_EVENT)
            continue;
        size_t row = series_find(&entry->track->rows, filling->edges[0]);
        for (size_t column = 0; column < columns; column++) {
            Time limit = column + 1 < columns
                             ? filling->edges[column + 1]
                             : window_limit(filling->timeline->scope->selection.window);
            size_t next = series_find_near(&entry->track->rows, limit, row);
            band->marks[column] |= next > row ? MARK_EVENT : 0;
            row = next;
        }
    }
}

bool cells_never_returns(const Trace *trace, const Track *track, size_t row)
{
    return track->rows.columns > FLAT_COLUMNS &&
           (state_flags(track, row) & (FLAG_STATUS | FLAG_SET)) == STATUS_OPEN &&
           (trace_type(trace, track->type)->stack ||
            trace_role(trace, state_name(track, row)) >= ROLE_MPI);
}

static void mark_open_call(const Filling *filling, Band *band, Track *drawn)
{
    const Scope *scope = filling->timeline->scope;
    const Track *track = phased_source(scope->trace, drawn);
    Window window = scope->selection.window;
    size_t row = track->rows.count ? track->rows.count - 1 : NO_ROW;
    while (row != NO_ROW && !cells_never_returns(scope->trace, track, row))
        row = state_parent(track, row);
    Time end = row == NO_ROW ? window.from : state_end(track, row);
    if (end > window.from && end <= window.to)
        band->marks[window_part_at(window, end - 1, filling->timeline->picture->columns)] |=
            MARK_OPEN;
}

static Track *states_of(const Timeline *timeline, const PlannedBand *planned)
{
    return planned->depth < 0
               ? planned->track
               : level_find(timeline->scope->trace, planned->track, (size_t)planned->depth);
}

static void fill_band(void *context, size_t index, size_t worker)
{
    const Filling *filling = context;
    const Timeline *timeline = filling->timeline;
    const PlannedBand *planned = &timeline->planned.at[timeline->picture->scroll + index];
    Band *band = &timeline->picture->bands.at[index];
    if (band->kind == BAND_AREA)
        fill_levels(filling, planned->track, band->levels);
    else if (planned->summed)
        slices_fill(timeline, filling->edges, timeline->tracks.at + planned->first, planned->count,
                    band, &filling->tallies[worker]);
    else if (planned->track)
        slices_fill(timeline, filling->edges, &(Track *){states_of(timeline, planned)}, 1, band,
                    &filling->tallies[worker]);
    if (band->slices && planned->track && planned->depth < 0 && !planned->summed)
        mark_open_call(filling, band, planned->track);
    if (band->marks && planned->depth < 0 &&
        (planned->marks_events || list_has(timeline->scope->request.show, TEXT("events"))))
        mark_events(filling, band);
}

/* The curves of one counter share a scale, which includes 0. */
static void scale_curves(const Picture *picture)
{
    size_t types = trace_type_count(picture->trace);
    double *lows = NEW(double, types), *highs = NEW(double, types);
    EACH (band, picture->bands)
        for (size_t column = 0; band->levels && column < picture->columns; column++) {
            lows[band->track->type] = fmin(lows[band->track->type], band->levels[column]);
            highs[band->track->type] = fmax(highs[band->track->type], band->levels[column]);
        }
    EACH (band, picture->bands)
        for (size_t column = 0; band->levels && column < picture->columns; column++) {
            double level = band->levels[column], low = lows[band->track->type],
                   share = (level - low) / (highs[band->track->type] - low);
            band->levels[column] = isnan(level) ? NAN : isfinite(share) ? (float)share : level != 0;
        }
    free(lows);
    free(highs);
}

void cells_fill(const Timeline *timeline)
{
    const Picture *picture = timeline->picture;
    Scope *scope = timeline->scope;
    Filling filling = {timeline, NEW_RAW(Time, picture->columns + 1),
                       tallies_new(scope->trace, scope->work->jobs)};
    for (size_t column = 0; column <= picture->columns; column++)
        filling.edges[column] = window_part(scope->selection.window, column, picture->columns);
    for (size_t i = 0; i < picture->bands.count; i++) {
        const PlannedBand *planned = &timeline->planned.at[picture->scroll + i];
        if (planned->depth >= 0)
            level_make(scope->trace, planned->track, (size_t)planned->depth, scope->work);
    }
    work_each(scope->work, picture->bands.count, fill_band, &filling);
    scale_curves(picture);
    tallies_free(filling.tallies, scope->work->jobs);
    free(filling.edges);
}
