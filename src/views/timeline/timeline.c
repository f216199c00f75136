/* The timeline view: chooses the tracks, has the bands planned and filled, and labels them. */
#include "views/timeline/timeline.h"

#include "analysis/path.h"
#include "analysis/waits.h"
#include "base/utf8.h"
#include "trace/united.h"
#include "views/palette.h"
#include "views/timeline/arrows.h"
#include "views/timeline/cells.h"
#include "views/timeline/legend.h"
#include "views/timeline/plan.h"
#include "views/timeline/ruler.h"
#include "views/timeline/sieve.h"
#include "views/timeline/subject.h"
#include "views/timeline/tint.h"
#include "views/timeline/usefulness.h"

#include <math.h>

static Text group_label(const Timeline *timeline, const PlannedBand *planned)
{
    const Trace *trace = timeline->scope->trace;
    const Lane *lane = &trace->lanes.at[planned->lane];
    const char *by = timeline->scope->request.by->text;
    if (subject_is_by_cpu(timeline->scope))
        return text_format(&timeline->picture->arena, "CPU %ld", (long)united_cpu(planned->track));
    if (strcmp(by, "rank") == 0 && lane->rank != NO_RANK)
        return text_format(&timeline->picture->arena, "rank %d", lane->rank);
    if (strcmp(by, "node") == 0 && lane->node)
        return trace_text(trace, lane->node);
    return trace_text(trace, strcmp(by, "container") == 0 && lane->depth
                                 ? trace->lanes.at[lane->parent].name
                                 : lane->name);
}

static bool is_only_child(const Trace *trace, const Lane *lane)
{
    return trace->lanes.at[lane->parent].position + 1 == lane->position &&
           (lane->position + 1 == trace->order.count ||
            trace->lanes.at[trace->order.at[lane->position + 1]].depth < lane->depth);
}

static bool stands_under_parent(const Timeline *timeline, const PlannedBand *planned, LaneId parent)
{
    enum { NEARBY_ROWS = 32 };
    size_t row = planned->count ? 0 : (size_t)(planned - timeline->planned.at);
    for (size_t i = row - MIN(row, NEARBY_ROWS); i < row; i++)
        if (timeline->planned.at[i].lane == parent)
            return true;
    return false;
}

/* Of a name such as "Rank 3/Master thread", one half is often enough. */
static Text lane_label(const Timeline *timeline, const PlannedBand *planned)
{
    const Trace *trace = timeline->scope->trace;
    const Lane *lane = &trace->lanes.at[planned->lane];
    Text title = lane_title(trace, planned->lane, &timeline->picture->arena), rest = title,
         parent = lane->depth ? trace_text(trace, trace->lanes.at[lane->parent].name) : TEXT("");
    Text thread = lane_thread_title(trace, planned->lane, &timeline->picture->arena);
    if (thread.size)
        return thread;
    if (!parent.size || !text_take(&rest, parent.at) || !text_take(&rest, "/"))
        return title;
    return stands_under_parent(timeline, planned, lane->parent) ? rest
           : is_only_child(trace, lane)                         ? parent
                                                                : title;
}

static Text label_of(const Timeline *timeline, const PlannedBand *planned)
{
    const Trace *trace = timeline->scope->trace;
    Arena *arena = &timeline->picture->arena;
    if (planned->summed)
        return group_label(timeline, planned);
    if (planned->depth >= 0)
        return text_format(arena, "depth %d", planned->depth);
    if (planned->kind != BAND_AREA)
        return lane_label(timeline, planned);
    Text name = trace_text(trace, trace_type(trace, planned->track->type)->name);
    /* Labels are cut at the end, and here the counter is what tells the rows apart. */
    if (trace->counters_only)
        return text_format(arena, "%s %s", name.at, lane_title(trace, planned->lane, arena).at);
    return planned->count
               ? text_format(arena, "%s %s", lane_title(trace, planned->lane, arena).at, name.at)
               : name;
}

static size_t indent_of(const Timeline *timeline, const PlannedBand *planned)
{
    uint32_t depth = timeline->scope->trace->lanes.at[planned->lane].depth;
    return planned->count ? 0
                          : depth - MIN(depth, timeline->top_depth) +
                                (planned->depth >= 0 || planned->kind == BAND_AREA);
}

static bool holds_lane(const Timeline *timeline, const PlannedBand *planned, LaneId lane)
{
    for (size_t i = 0; planned->summed && i < planned->count; i++)
        if (timeline->tracks.at[planned->first + i]->lane == lane)
            return true;
    return planned->lane == lane;
}

/* Returns how many of the planned bands are shown. */
static size_t scroll_to_focus(const Timeline *timeline)
{
    Picture *picture = timeline->picture;
    size_t count = picture->all_bands = timeline->planned.count;
    size_t room = picture->scrolls || picture->vector ? timeline_rows(timeline) << picture->halved
                                                      : count,
           first = 0, last = 0;
    while (first < count && !holds_lane(timeline, &timeline->planned.at[first], picture->focus))
        first++;
    for (last = first; last + 1 < count && timeline->planned.at[last + 1].lane == picture->focus;)
        last++;
    if (first < count)
        picture->scroll = CLAMP(picture->scroll, first + 1 - MIN(first + 1, room), last);
    picture->scroll = MIN(picture->scroll, count - MIN(count, room));
    if (picture->vector && count > room)
        picture->note = text_format(&picture->arena, "The first %zu of %zu rows.", room, count);
    else if (count > room)
        timeline_add_note(timeline,
                          text_format(&picture->arena, "Rows %zu to %zu of %zu.",
                                      picture->scroll + 1, picture->scroll + room, count));
    return MIN(count, room);
}

/* The lanes that the legend is about grow with the room, and so do curves that stand alone. */
static bool grows(const Timeline *timeline, const PlannedBand *planned)
{
    const Trace *trace = timeline->scope->trace;
    return planned->track && planned->depth < 0 &&
           (!timeline->main_type || !isnan(usefulness_of_band(timeline, planned)) ||
            trace_type(trace, planned->track->type)->name == timeline->main_type);
}

static size_t grown_height(const Timeline *timeline)
{
    enum { TALLEST = 8 };
    size_t rows = timeline_rows(timeline), count = timeline->planned.count, growing = 0;
    if (!timeline->picture->scrolls || count > rows)
        return 1;
    EACH (planned, timeline->planned)
        growing += grows(timeline, planned);
    return MIN(1 + (rows - count) / MAX(growing, 1), TALLEST);
}

static void lay_out(const Timeline *timeline)
{
    enum { MEASURED = 512 };
    Picture *picture = timeline->picture;
    size_t widest = 0, count = timeline->planned.count;
    /* The gutter stays the same while the picture scrolls or zooms. */
    for (size_t i = 0; i < count; i += 1 + count / MEASURED)
        widest = MAX(widest, utf8_width(label_of(timeline, &timeline->planned.at[i])) +
                                 indent_of(timeline, &timeline->planned.at[i]));
    if (timeline->tracks.count && LAST(timeline->planned).count && !LAST(timeline->planned).summed)
        widest =
            MAX(widest,
                utf8_width(lane_label(
                    timeline, &(PlannedBand){.lane = LAST(timeline->tracks)->lane, .count = 1})));
    if (timeline->useful) {
        picture->figure_width = strlen(" 100%");
        picture->figures_title = TEXT("useful");
    }
    picture_lay_out(picture, widest, SIZE_MAX);
}

static void add_band(const Timeline *timeline, const PlannedBand *planned, size_t height)
{
    Picture *picture = timeline->picture;
    Band *band = picture_add_band(picture, planned->kind, label_of(timeline, planned));
    double useful = usefulness_of_band(timeline, planned);
    if (!isnan(useful))
        band->figure = text_format(&picture->arena, "%.0f%%", 100 * useful);
    band->height = grows(timeline, planned) ? height : 1;
    band->indent = indent_of(timeline, planned);
    band->lane = band->first_lane = band->last_lane = planned->lane;
    band->track = planned->track;
    band->depth = planned->depth;
    band->fold = planned->fold;
    band->count = planned->count;
    /* Sorted lanes have neighbours from anywhere. */
    if (planned->count && timeline->tracks.count && (planned->summed || !timeline->order)) {
        band->first_lane = timeline->tracks.at[planned->first]->lane;
        band->last_lane = timeline->tracks.at[planned->first + planned->count - 1]->lane;
    }
    if (planned->kind == BAND_AREA)
        band->colour =
            colour_of_name(picture->trace, trace_type(picture->trace, planned->track->type)->name);
}

static void add_bands(const Timeline *timeline)
{
    Picture *picture = timeline->picture;
    size_t shown = scroll_to_focus(timeline), height = grown_height(timeline);
    lay_out(timeline);
    for (size_t i = 0; i < shown; i++)
        add_band(timeline, &timeline->planned.at[picture->scroll + i], height);
    picture_time_axis(picture, timeline->scope->selection.window);
}

/* In each column, the lane that has the path in the middle of it is marked. */
static bool mark_path(const Timeline *timeline)
{
    Scope *scope = timeline->scope;
    Picture *picture = timeline->picture;
    const Waits *waits = path_waits(scope->trace, scope->work, scope->error);
    if (!waits) {
        picture->note = text_format(&picture->arena, "The critical path is unavailable: %s.",
                                    scope->error->message);
        return scope->error->kind == ERROR_UNAVAILABLE;
    }
    const Lane *lanes = scope->trace->lanes.at;
    CriticalPath path = path_of(scope->trace, waits, scope->selection.window, scope->work);
    const PathSegment *segment = path.at;
    for (size_t column = 0; path.count && column < picture->columns; column++) {
        Time middle = window_part(scope->selection.window, 2 * column + 1, 2 * picture->columns);
        while (segment < &LAST(path) && segment->to <= middle)
            segment++;
        uint32_t position = lanes[segment->lane].position;
        EACH (band, picture->bands)
            if (band->marks && band->depth < 0 && lanes[band->first_lane].position <= position &&
                position <= lanes[band->last_lane].position)
                band->marks[column] |= MARK_PATH;
    }
    picture->marks |= MARK_PATH;
    free(path.at);
    return true;
}

static void draw(Timeline *timeline)
{
    if (!timeline->planned.count) {
        picture_lay_out(timeline->picture, 0, SIZE_MAX);
        timeline->picture->note =
            timeline->scope->selection.lanes.count
                ? TEXT("The selected lanes have nothing of this kind to draw.")
                : TEXT("Nothing is selected.");
        return;
    }
    add_bands(timeline);
    cells_fill(timeline);
    legend_complete(timeline);
}

/* For a trace that has nothing else. A counter that is 0 throughout would only take room. */
static bool draw_counters(Scope *scope, Picture *picture)
{
    if (scope->request.where)
        return FAIL(scope->error, ERROR_USAGE,
                    "this timeline has no states for --where; filter the counters view");
    Ids types = {0};
    bool made = scope_types(scope, KIND_COUNTER, &types);
    TrackList all = scope_tracks(scope, &types), tracks = {0};
    EACH (track, all) {
        size_t row = 0;
        while (row < (*track)->rows.count && !series_get(&(*track)->rows, row, COUNTER_VALUE))
            row++;
        if (row < (*track)->rows.count)
            *PUSH(tracks) = *track;
    }
    picture->title = TEXT("Counters");
    if (made)
        timeline_draw_curves(scope, &tracks, picture);
    free(types.at);
    free((void *)all.at);
    free((void *)tracks.at);
    return made;
}

static bool draw_sifted(Timeline *timeline)
{
    const Scope *scope = timeline->scope;
    Sieve sieve;
    bool planned = sieve_begin(&sieve, timeline);
    if (planned)
        legend_survey(timeline);
    planned = planned && work_finished(scope->work, scope->error) &&
              plan_bands(timeline, TIMELINE_VIEW.keys);
    if (planned)
        draw(timeline);
    sieve_end(&sieve, timeline);
    return planned;
}

static bool draw_states(Timeline *timeline)
{
    Scope *scope = timeline->scope;
    if (!subject_choose(timeline) || !tint_choose(timeline) || !usefulness_measure(timeline))
        return false;
    const Iterations *iterations =
        timeline->picture->part_columns ? NULL : ruler_find_iterations(timeline);
    if (!scope_names(scope, &timeline->wanted))
        return false;
    palette_update(scope->trace, scope->work);
    if (!draw_sifted(timeline))
        return false;
    if (!timeline->planned.count || work_stopped(scope->work))
        return true;
    if (iterations)
        ruler_mark_iterations(timeline, iterations);
    /* The lines and the status line look in the cache, so an index's waits must be there too. */
    waits_known(scope->trace);
    if (!subject_is_by_cpu(scope) && !timeline->picture->part_columns)
        arrows_choose(timeline);
    tint_apply(timeline);
    return !list_has(scope->request.show, TEXT("path")) || mark_path(timeline);
}

static bool make_picture(Scope *scope, Table *table, Picture *picture)
{
    (void)table;
    if (scope->trace->counters_only && !scope->request.type)
        return draw_counters(scope, picture);
    Timeline timeline = {.scope = scope, .picture = picture};
    bool made = draw_states(&timeline);
    if (scope->trace->separate_clocks)
        timeline_add_note(
            &timeline,
            TEXT("Each process has its own clock origin, so the lanes do not line up exactly."));
    void *arrays[] = {timeline.types.at, (void *)timeline.tracks.at,
                      timeline.oddness,  timeline.planned.at,
                      timeline.wanted,   timeline.blank,
                      timeline.useful,   timeline.mixes};
    for (size_t i = 0; i < COUNT(arrays); i++)
        free(arrays[i]);
    return made;
}

void timeline_draw_curves(Scope *scope, const TrackList *tracks, Picture *picture)
{
    Timeline timeline = {.scope = scope, .picture = picture};
    EACH (track, *tracks)
        *PUSH(timeline.planned) = (PlannedBand){
            .kind = BAND_AREA, .lane = (*track)->lane, .track = *track, .depth = -1, .count = 1};
    draw(&timeline);
    if (!picture->note.size)
        picture->note =
            TEXT("The curves of one counter share a scale. Hardware counters are drawn as rates.");
    free(timeline.planned.at);
}

static bool has_timeline(const Trace *trace)
{
    return trace->order.count;
}

const View TIMELINE_VIEW = {
    .name = "timeline",
    .title = "Timeline",
    .purpose = "what each lane did, as a picture",
    .kind = KIND_STATE,
    .abilities = VIEW_TIMELINE | VIEW_OTHER_END | VIEW_QUICK_FIRST,
    .keys = "auto lane rank node container cpu",
    .groups = true,
    .layout = LAYOUT_PICTURE,
    .has = has_timeline,
    .keeps_results = true,
    .is_made_ahead = true,
    .picture = make_picture,
};
