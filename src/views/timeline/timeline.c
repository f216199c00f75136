/* The timeline view: chooses the tracks, has the bands planned and filled, and labels them. */
#include "views/timeline/timeline.h"

#include "analysis/path.h"
#include "base/utf8.h"
#include "trace/derive.h"
#include "trace/main_type.h"
#include "trace/united.h"
#include "views/records/counter_choice.h"
#include "views/timeline/cells.h"
#include "views/timeline/legend.h"
#include "views/timeline/plan.h"

#include <math.h>

static bool choose_tracks(Timeline *timeline)
{
    Scope *scope = timeline->scope;
    const Trace *trace = scope->trace;
    TypeId samples = trace_type_from(trace, ORIGIN_SAMPLES);
    if (!scope->request.type && trace->timeline_type != NO_TYPE) {
        TypeId made = derive_states(trace, trace->timeline_type);
        *PUSH(timeline->types) = made;
    }
    if ((scope->request.type &&
         !select_types(&timeline->types, trace, scope->request.type, KIND_STATE, scope->error)) ||
        !derive_tracks(trace, timeline->types.at, timeline->types.count, scope->work,
                       scope->error) ||
        !derive_tracks(trace, &samples, samples != NO_TYPE, scope->work, scope->error))
        return false;
    EACH (lane, scope->selection.lanes) {
        Track *track = timeline->types.count ? NULL : main_type_track(trace, *lane);
        EACH (type, timeline->types)
            track = track ? track : trace_track(trace, *lane, *type);
        if (track)
            *PUSH(timeline->tracks) = track;
    }
    return true;
}

static bool is_by_cpu(const Scope *scope)
{
    return scope->request.by && strcmp(scope->request.by->text, "cpu") == 0;
}

/* Where a CPU has several states at once, threads that wait have kept its number, and only
 * computing tells who has it. */
static bool take_cpus(Timeline *timeline)
{
    Scope *scope = timeline->scope;
    const Trace *trace = scope->trace;
    bool numbered = true;
    EACH (track, timeline->tracks)
        numbered &= trace_type(trace, (*track)->type)->detail == DETAIL_CPU;
    const United *cpus =
        numbered ? united_by_cpu(trace, &timeline->tracks, false, scope->work) : NULL;
    if (cpus && cpus->overlap) {
        cpus = united_by_cpu(trace, &timeline->tracks, true, scope->work);
        timeline->picture->note = TEXT("Threads share CPUs, so only their computing is shown.");
    }
    if (!cpus || !cpus->tracks.count)
        return work_finished(scope->work, scope->error) &&
               FAIL(scope->error, ERROR_USAGE, "these states name no CPU; use --by lane");
    timeline->tracks.count = 0;
    EACH (track, cpus->tracks)
        *PUSH(timeline->tracks) = *track;
    return true;
}

static bool choose_colouring(Timeline *timeline)
{
    const char *what = timeline->scope->request.colour_by;
    if (!what || strcmp(what, "duration") == 0)
        return true;
    CounterChoice choice;
    bool known = counter_choice_find(timeline->scope, what, &choice) &&
                 counter_choice_make_formulas(timeline->scope, &choice);
    timeline->colouring = choice.types;
    formulas_free(&choice.formulas);
    return known;
}

static Text group_label(const Timeline *timeline, const PlannedBand *planned)
{
    const Trace *trace = timeline->scope->trace;
    const Lane *lane = &trace->lanes.at[planned->lane];
    const char *by = timeline->scope->request.by->text;
    if (is_by_cpu(timeline->scope))
        return text_format(&timeline->picture->arena, "CPU %ld", (long)united_cpu(planned->track));
    if (strcmp(by, "rank") == 0 && lane->rank != NO_RANK)
        return text_format(&timeline->picture->arena, "rank %d", lane->rank);
    if (strcmp(by, "node") == 0 && lane->node)
        return trace_text(trace, lane->node);
    return trace_text(trace, strcmp(by, "container") == 0 && lane->depth
                                 ? trace->lanes.at[lane->parent].name
                                 : lane->name);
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
        return lane_title(trace, planned->lane, arena);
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
    return planned->count ? 0
                          : timeline->scope->trace->lanes.at[planned->lane].depth +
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
    size_t room = picture->scrolls || picture->vector ? MAX(picture->height, 1) << picture->halved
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
    return MIN(count, room);
}

static void add_bands(Timeline *timeline)
{
    enum { MEASURED = 512 };
    Picture *picture = timeline->picture;
    size_t shown = scroll_to_focus(timeline), widest = 0, count = timeline->planned.count;
    /* The gutter stays the same while the picture scrolls or zooms. */
    for (size_t i = 0; i < count; i += 1 + count / MEASURED)
        widest = MAX(widest, utf8_width(label_of(timeline, &timeline->planned.at[i])) +
                                 indent_of(timeline, &timeline->planned.at[i]));
    if (timeline->tracks.count && !timeline->planned.at[count - 1].summed)
        widest = MAX(widest, utf8_width(lane_title(picture->trace, LAST(timeline->tracks)->lane,
                                                   &picture->arena)));
    picture_lay_out(picture, widest, SIZE_MAX);
    for (size_t i = 0; i < shown; i++) {
        const PlannedBand *planned = &timeline->planned.at[picture->scroll + i];
        bool heat = timeline->scope->request.colour_by && planned->kind == BAND_NAMES &&
                    planned->track && planned->depth < 0;
        Band *band = picture_add_band(picture, heat ? BAND_HEAT : planned->kind,
                                      label_of(timeline, planned));
        band->height = picture->scrolls && !picture->halved && 2 * count <= picture->height ? 2 : 1;
        band->indent = indent_of(timeline, planned);
        band->lane = planned->lane;
        band->track = planned->track;
        band->depth = planned->depth;
        band->fold = planned->fold;
        band->count = planned->count;
        band->last_lane = planned->count && timeline->tracks.count
                              ? timeline->tracks.at[planned->first + planned->count - 1]->lane
                              : planned->lane;
        band->first_lane = planned->count && timeline->tracks.count
                               ? timeline->tracks.at[planned->first]->lane
                               : planned->lane;
        band->colour = planned->kind == BAND_AREA
                           ? colour_of_name(picture->trace,
                                            trace_type(picture->trace, planned->track->type)->name)
                           : 0;
    }
    picture_time_axis(picture, timeline->scope->selection.window);
}

typedef struct {
    double low, high;
} Range;

static void widen(Range *range, const Picture *picture, const Band *band)
{
    for (size_t column = 0; column < picture->columns; column++) {
        range->low = fmin(range->low, band->levels[column]);
        range->high = fmax(range->high, band->levels[column]);
    }
}

static void normalise(const Picture *picture, Band *band, Range range, bool logarithmic)
{
    for (size_t column = 0; column < picture->columns; column++) {
        double level = band->levels[column];
        double share = logarithmic ? log(level / range.low) / log(range.high / range.low)
                                   : (level - range.low) / (range.high - range.low);
        band->levels[column] = isnan(level) ? NAN : isfinite(share) ? (float)share : level != 0;
    }
}

/* Heat has one scale, and so have the curves of one counter. */
static void scale_levels(const Timeline *timeline)
{
    Picture *picture = timeline->picture;
    const Trace *trace = picture->trace;
    Range *ranges = NEW(Range, trace_type_count(trace)), heat = {INFINITY, -INFINITY};
    bool durations = !timeline->colouring.count;
    EACH (band, picture->bands)
        if (band->levels)
            widen(band->kind == BAND_HEAT ? &heat : &ranges[band->track->type], picture, band);
    EACH (band, picture->bands)
        if (band->levels)
            normalise(picture, band, band->kind == BAND_HEAT ? heat : ranges[band->track->type],
                      band->kind == BAND_HEAT && durations);
    free(ranges);
    if (heat.low > heat.high)
        return;
    bool rate =
        !durations && trace_type(trace, timeline->colouring.at[0])->meaning == MEANING_INCREASE;
    picture->coldest = durations
                           ? picture_text(picture, units_time((Wide)heat.low, trace->decimals).text)
                           : text_format(&picture->arena, "%.3g", heat.low);
    picture->hottest =
        durations ? text_format(&picture->arena, "%s duration (log scale)",
                                units_time((Wide)heat.high, trace->decimals).text)
                  : text_format(&picture->arena, "%.3g %s%s", heat.high,
                                timeline->scope->request.colour_by, rate ? " per second" : "");
}

/* In each column, the lane that has the path in the middle of it is marked. */
static bool mark_path(const Timeline *timeline)
{
    Scope *scope = timeline->scope;
    Picture *picture = timeline->picture;
    const Waits *waits = waits_of(scope->trace, scope->work, scope->error);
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
    free(path.at);
    return true;
}

/* Lanes of other types than the main one show names that the survey has no figure for. */
static void complete_legend(Picture *picture)
{
    uint8_t *listed = NEW(uint8_t, trace_name_count(picture->trace));
    listed[NO_NAME] = true;
    EACH (swatch, picture->legend)
        listed[swatch->name] = true;
    EACH (band, picture->bands) {
        for (size_t column = 0; band->names && column < picture->columns; column++) {
            Name name = band->names[column];
            if (!listed[name])
                *PUSH(picture->legend) =
                    (Swatch){name, 0, short_name(picture->trace, name), TEXT("")};
            listed[name] = true;
        }
    }
    free(listed);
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
    scale_levels(timeline);
    complete_legend(timeline->picture);
}

/* For a trace that has nothing else. A counter that is 0 throughout would only take room. */
static bool draw_counters(Scope *scope, Picture *picture)
{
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

static bool make_picture(Scope *scope, Table *table, Picture *picture)
{
    (void)table;
    if (scope->request.where)
        return FAIL(scope->error, ERROR_USAGE,
                    "the timeline has no columns for --where; choose names with --match, or filter "
                    "the states view");
    if (scope->trace->counters_only && !scope->request.type)
        return draw_counters(scope, picture);
    Timeline timeline = {.scope = scope, .picture = picture};
    bool made = choose_tracks(&timeline) && (!is_by_cpu(scope) || take_cpus(&timeline)) &&
                choose_colouring(&timeline) && scope_names(scope, &timeline.wanted);
    if (made)
        legend_survey(&timeline);
    made = made && work_finished(scope->work, scope->error) &&
           plan_bands(&timeline, TIMELINE_VIEW.keys);
    if (made)
        draw(&timeline);
    made = made && (!list_has(scope->request.show, TEXT("path")) || mark_path(&timeline));
    if (scope->trace->separate_clocks && !picture->note.size)
        picture->note =
            TEXT("Each process has its own clock origin, so the lanes do not line up exactly.");
    void *arrays[] = {timeline.types.at, (void *)timeline.tracks.at,
                      timeline.oddness,  timeline.planned.at,
                      timeline.wanted,   timeline.colouring.at};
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
    .abilities = VIEW_TIMELINE | VIEW_OTHER_END,
    .keys = "auto lane rank node container cpu",
    .groups = true,
    .layout = LAYOUT_PICTURE,
    .has = has_timeline,
    .picture = make_picture,
};
