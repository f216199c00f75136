#include "views/timeline/slices.h"

#include "trace/innermost.h"

#include <float.h>
#include <math.h>

/* More rows than this in a column are not looked at one by one. */
enum { FEW_ROWS = 8 };

typedef struct {
    const Timeline *timeline;
    const Trace *trace;
    Name gap;
    Tally *tally;
} Slicing;

typedef struct {
    Name name;
    Time time;
} Part;

/* The two largest parts of a column that are of one kind, and the time of all of that kind. */
typedef struct {
    Part first, second;
    Time time;
} Podium;

static inline bool is_larger(const Trace *trace, Part a, Part b)
{
    return a.time != b.time
               ? a.time > b.time
               : text_compare(trace_text(trace, a.name), trace_text(trace, b.name)) > 0;
}

static inline void enter(const Trace *trace, Podium *podium, Part part)
{
    podium->time += part.time;
    if (part.time && is_larger(trace, part, podium->second)) {
        bool wins = is_larger(trace, part, podium->first);
        podium->second = wins ? podium->first : part;
        podium->first = wins ? part : podium->first;
    }
}

/* The tally is left clear. */
static inline Slice slice_of_tally(const Slicing *slicing)
{
    const Trace *trace = slicing->trace;
    Tally *tally = slicing->tally;
    Podium work = {0}, rest = {0};
    Part hidden = {NO_NAME, 0}, gap = {slicing->gap, 0};
    EACH (entry, tally->names) {
        Part part = {timeline_name(slicing->timeline, gap.name, *entry), tally->self[*entry]};
        if (!part.name || part.name == gap.name)
            (part.name ? &gap : &hidden)->time += part.time;
        else if (part.time)
            enter(trace, tone_of_name(trace, part.name) == TONE_WORK ? &work : &rest, part);
    }
    tally_clear(tally);
    enter(trace, gap.time && tone_of_name(trace, gap.name) == TONE_WORK ? &work : &rest, gap);
    enter(trace, &rest, hidden);
    double total = (double)(work.time + rest.time);
    if (work.time && rest.time)
        return (Slice){work.first.name, rest.first.name,
                       .share = (float)((double)rest.time / total)};
    const Podium *all = work.time ? &work : &rest;
    Time others = all->time - all->first.time;
    return (Slice){all->first.name, all->second.name,
                   .share = others ? (float)((double)others / total) : 0};
}

static Name name_of_row(const Slicing *slicing, const Track *track, size_t row)
{
    return timeline_name(slicing->timeline, slicing->gap,
                         row == NO_ROW ? NO_NAME : state_name(track, row));
}

static bool is_wider(const InnermostWalk *walk, Time width)
{
    Time from = -TIME_LIMIT, to = TIME_LIMIT;
    if (walk->row != NO_ROW)
        return series_get(&walk->track->rows, walk->row, STATE_SPAN) >= width;
    track_gap_at(walk->track, walk->from, &from, &to);
    return to - from >= width;
}

/* Where just two wide states meet in a column, it has their edge. */
static void find_edge(const Slicing *slicing, const Track *track, TrackPoint from, Time to,
                      Slice *slice)
{
    InnermostWalk left = {track, to, from.row, from.top, from.time, from.time, NO_ROW};
    innermost_next(&left);
    InnermostWalk right = left;
    Time width = to - from.time;
    if (innermost_next(&right) && right.to == to && is_wider(&left, width) &&
        is_wider(&right, width))
        *slice =
            (Slice){name_of_row(slicing, track, left.row), name_of_row(slicing, track, right.row),
                    .edge = (float)((double)(left.to - from.time) / (double)width)};
}

/* Whether a state begins in the column as one of its name ends, and both are wider than that. */
static bool has_border(const Track *track, size_t first, size_t end, Time width)
{
    for (size_t row = MAX(first, 1); row < end; row++) {
        size_t before = track_at(track, state_start(track, row) - 1);
        if (before != NO_ROW && state_end(track, before) == state_start(track, row) &&
            state_name(track, before) == state_name(track, row) &&
            MIN(series_get(&track->rows, row, STATE_SPAN),
                series_get(&track->rows, before, STATE_SPAN)) >= width)
            return true;
    }
    return false;
}

/* What fills nearly all of one side of a column. Returns false if nothing does. */
static bool name_at_side(const Slice *slice, bool right, Name *name)
{
    const float trifle = 1.0F / 8;
    bool other = slice->edge > 0 ? right : slice->share > trifle;
    *name = other ? slice->other : slice->name;
    return slice->share <= trifle || slice->share >= 1 - trifle;
}

/* Short states often lie around the end of a long one. Where a column only leads from the name on
 * its left to that on its right, an edge shows the same two parts as a bar would, and reads better.
 */
static void straighten_edges(Slice *slices, size_t columns)
{
    for (Slice *slice = slices + 1; slice + 1 < slices + columns; slice++) {
        Name left, right;
        if (!(slice->share > 0) || (slice[-1].share > 0 && slice[1].share > 0) ||
            !name_at_side(slice - 1, true, &left) || !name_at_side(slice + 1, false, &right))
            continue;
        if (left == slice->name && right == slice->other)
            *slice = (Slice){left, right, slice->colour, slice->other_colour,
                             .edge = fmaxf(1 - slice->share, FLT_MIN)};
        else if (left == slice->other && right == slice->name)
            *slice = (Slice){left, right, slice->other_colour, slice->colour, .edge = slice->share};
    }
}

static inline void add_colours(const Slicing *slicing, Slice *slice)
{
    slice->colour = slice->name ? colour_of_name(slicing->trace, slice->name) : 0;
    slice->other_colour = slice->other ? colour_of_name(slicing->trace, slice->other) : 0;
}

/* Until when the state at the point goes on undisturbed. */
static inline Time next_change(const Track *track, TrackPoint point)
{
    return MIN(point.row < track->rows.count ? state_start(track, point.row) : INT64_MAX,
               point.top == NO_ROW ? INT64_MAX : state_end(track, point.top));
}

HOT static void fill_lane(const Slicing *slicing, const Time *edges, const Track *track, Band *band)
{
    const Picture *picture = slicing->timeline->picture;
    Work *work = slicing->timeline->scope->work;
    Time border_width = (edges[picture->columns] - edges[0]) / (Time)picture->columns *
                        (picture->vector || picture->grain > 1 ? 4 : 2);
    TrackPoint point = track_point(track, edges[0], 0);
    for (size_t column = 0; column < picture->columns && !work_stopped(work);) {
        /* Zoomed in beyond the tick, a column shows the tick in which it lies. */
        Time to = MAX(edges[column + 1], edges[column] + 1), change = next_change(track, point);
        if (change > to) {
            Slice whole = {name_of_row(slicing, track, point.top)};
            add_colours(slicing, &whole);
            do
                band->slices[column++] = whole;
            while (column < picture->columns && edges[column + 1] + 1 < change);
            point.time = edges[column];
            continue;
        }
        TrackPoint next = track_point_after(track, to, point);
        tally_self(slicing->tally, track, point, next);
        Slice slice = slice_of_tally(slicing);
        bool few = next.row - point.row <= FEW_ROWS;
        if (few && slice.share > 0)
            find_edge(slicing, track, point, to, &slice);
        else if (few && slice.name && to == edges[column + 1] &&
                 has_border(track, point.row, next.row, border_width))
            band->marks[column] |= MARK_START;
        add_colours(slicing, &slice);
        band->slices[column++] = slice;
        point = to == edges[column] ? next : point;
    }
    straighten_edges(band->slices, picture->columns);
}

static void fill_group(const Slicing *slicing, const Time *edges, Track *const *tracks,
                       size_t count, Band *band)
{
    const Timeline *timeline = slicing->timeline;
    TrackPoint *points = NEW_RAW(TrackPoint, count);
    for (size_t i = 0; i < count; i++)
        points[i] = track_point(tracks[i], edges[0], 0);
    for (size_t column = 0;
         column < timeline->picture->columns && !work_stopped(timeline->scope->work); column++) {
        Time to = MAX(edges[column + 1], edges[column] + 1);
        for (size_t i = 0; i < count; i++) {
            TrackPoint next = track_point_after(tracks[i], to, points[i]);
            tally_self(slicing->tally, tracks[i], points[i], next);
            points[i] = to == edges[column + 1] ? next : points[i];
        }
        band->slices[column] = slice_of_tally(slicing);
        add_colours(slicing, &band->slices[column]);
    }
    free(points);
}

void slices_fill(const Timeline *timeline, const Time *edges, Track *const *tracks, size_t count,
                 Band *band, Tally *tally)
{
    const Trace *trace = timeline->scope->trace;
    Slicing slicing = {timeline, trace,
                       band->depth < 0 ? timeline_gap(timeline, tracks[0]) : NO_NAME, tally};
    if (count == 1)
        fill_lane(&slicing, edges, tracks[0], band);
    else
        fill_group(&slicing, edges, tracks, count, band);
}
