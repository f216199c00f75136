#include "views/timeline/cells.h"

#include "analysis/counters.h"
#include "trace/index.h"
#include "trace/level.h"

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

static inline Name shown_name(const Timeline *timeline, const Track *track, int depth, Name name)
{
    name = name || depth >= 0 ? name : trace_type(timeline->scope->trace, track->type)->gap;
    return !timeline->wanted || timeline->wanted[name] ? name : NO_NAME;
}

/* Names that a filter hides do not compete, so that a rare one can be found. */
static inline Name take_most(const Timeline *timeline, const Track *track, int depth, Tally *tally)
{
    Name gap = depth < 0 ? trace_type(timeline->scope->trace, track->type)->gap : NO_NAME;
    if (gap && tally->listed[gap]) {
        tally->self[gap] += tally->self[NO_NAME];
        tally->self[NO_NAME] = 0;
    }
    for (size_t i = 0; timeline->wanted && i < tally->names.count; i++)
        if (!shown_name(timeline, track, depth, tally->names.at[i]))
            tally->self[tally->names.at[i]] = 0;
    Name most = tally_most(tally);
    tally_clear(tally);
    return shown_name(timeline, track, depth, most);
}

HOT static void fill_names(const Filling *filling, Track *const *tracks, size_t count, Band *band,
                           Tally *tally)
{
    const Time *edges = filling->edges;
    TrackPoint *points = NEW_RAW(TrackPoint, count);
    for (size_t i = 0; i < count; i++)
        points[i] = track_point(tracks[i], edges[0], 0);
    for (size_t column = 0; has_column(filling, column); column++) {
        /* Zoomed in beyond the tick, a cell shows the tick in which it lies. */
        Time to = MAX(edges[column + 1], edges[column] + 1);
        for (size_t i = 0; i < count; i++) {
            TrackPoint next = track_point(tracks[i], to, points[i].row);
            tally_self(tally, tracks[i], points[i], next);
            points[i] = to == edges[column + 1] ? next : points[i];
        }
        band->names[column] = take_most(filling->timeline, tracks[0], band->depth, tally);
    }
    free(points);
}

typedef enum { LEVEL_DURATION, LEVEL_VALUE, LEVEL_RATE } Level;

static inline double level_of(const Timeline *timeline, const Track *track, size_t row, Level level)
{
    const Trace *trace = timeline->scope->trace;
    double span = (double)series_get(&track->rows, row, STATE_SPAN);
    if (level == LEVEL_DURATION)
        return (row + 1 < state_after(track, row) ||
                !shown_name(timeline, track, -1, state_name(track, row)))
                   ? NAN
                   : span;
    double value = cell_as_real(counter_value(trace_type(trace, track->type), track, row));
    return level == LEVEL_RATE ? value / span * pow(10, trace->decimals) : value;
}

/* The mean over the time of each cell that has a value. */
HOT static void fill_levels(const Filling *filling, const Track *track, Level level, float *levels)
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
            double value = overlap > 0 ? level_of(filling->timeline, track, row, level) : NAN;
            sum += isnan(value) ? 0 : value * overlap;
            time += isnan(value) ? 0 : overlap;
        }
        levels[column] = time > 0 ? (float)(sum / time) : NAN;
    }
}

static void fill_counter(const Filling *filling, const Track *track, float *levels)
{
    bool increases =
        trace_type(filling->timeline->scope->trace, track->type)->meaning == MEANING_INCREASE;
    fill_levels(filling, track, increases ? LEVEL_RATE : LEVEL_VALUE, levels);
}

static void fill_heat(const Filling *filling, const PlannedBand *planned, Band *band)
{
    const Timeline *timeline = filling->timeline;
    if (!timeline->colouring.count)
        fill_levels(filling, planned->track, LEVEL_DURATION, band->levels);
    EACH (type, timeline->colouring)
        if (trace_track(timeline->scope->trace, planned->lane, *type))
            fill_counter(filling, trace_track(timeline->scope->trace, planned->lane, *type),
                         band->levels);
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
    if (band->kind == BAND_HEAT)
        fill_heat(filling, planned, band);
    else if (band->kind == BAND_AREA)
        fill_counter(filling, planned->track, band->levels);
    else if (planned->summed)
        fill_names(filling, timeline->tracks.at + planned->first, planned->count, band,
                   &filling->tallies[worker]);
    else if (planned->track)
        fill_names(filling, &(Track *){states_of(timeline, planned)}, 1, band,
                   &filling->tallies[worker]);
    if (band->marks && planned->depth < 0 &&
        (planned->marks_events || list_has(timeline->scope->request.show, TEXT("events"))))
        mark_events(filling, band);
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
    tallies_free(filling.tallies, scope->work->jobs);
    free(filling.edges);
}
