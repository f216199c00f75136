#include "views/timeline/plan.h"

#include "base/sort.h"
#include "views/timeline/kinds.h"
#include "views/timeline/phased.h"
#include "views/timeline/usefulness.h"

#include <stdio.h>

enum { BY_AUTO, BY_LANE, BY_RANK, BY_NODE, BY_CONTAINER, BY_CPU };
enum { MOST_LEVELS = 32 };

static bool is_listed(const TextList *list, const Lane *lane)
{
    char key[16];
    return list &&
           list_has(list, (Text){key, (size_t)snprintf(key, sizeof key, "%u", lane->position)});
}

/* Other counters may be in the cache, but what is drawn must not depend on what was asked before.
 */
static bool is_curve(const Trace *trace, const TypedTrack *entry)
{
    const Type *type = trace_type(trace, entry->type);
    return type->kind == KIND_COUNTER && (type->origin == ORIGIN_RECORDED ||
                                          (type->origin == ORIGIN_SAMPLES &&
                                           entry->type == trace_type_from(trace, ORIGIN_SAMPLES)));
}

/* Returns whether there are more details than these. */
static bool add_details(Timeline *timeline, LaneId id, Track *states, bool levels, bool curves)
{
    const Trace *trace = timeline->scope->trace;
    states = states ? phased_source(trace, states) : NULL;
    bool nested = states && states->depths > 1, more = nested && !levels;
    for (uint32_t depth = 0; nested && levels && depth < MIN(states->depths, MOST_LEVELS); depth++)
        *PUSH(timeline->planned) =
            (PlannedBand){.kind = BAND_STATES, .lane = id, .track = states, .depth = (int)depth};
    EACH (entry, *trace_lane_tracks(trace, id)) {
        more |= !curves && is_curve(trace, entry);
        if (curves && is_curve(trace, entry))
            *PUSH(timeline->planned) =
                (PlannedBand){.kind = BAND_AREA, .lane = id, .track = entry->track, .depth = -1};
    }
    return more;
}

static bool has_events(const Trace *trace, const Lane *lane)
{
    EACH (entry, lane->tracks)
        if (trace_type(trace, entry->type)->kind == KIND_EVENT)
            return true;
    return false;
}

typedef struct {
    const TextList *fold, *unfold;
    bool brief; /* curves are folded away, and a container of just one lane has no row */
    bool bare;  /* nor has one that holds all the states, or none */
    size_t most;
    size_t left_out; /* lanes that have only curves */
} TreePlan;

/* A container that leads to nothing is taken off again. */
static void drop_empty(Timeline *timeline, TreePlan *plan, uint32_t depth)
{
    const Lane *lanes = timeline->scope->trace->lanes.at;
    while (timeline->planned.count && LAST(timeline->planned).kind == BAND_EMPTY &&
           lanes[LAST(timeline->planned).lane].depth >= depth) {
        bool has_more = LAST(timeline->planned).fold == '+';
        if (has_more &&
            (!plan->bare || is_listed(plan->fold, &lanes[LAST(timeline->planned).lane])))
            break;
        plan->left_out += has_more;
        timeline->planned.count--;
    }
}

static uint32_t depth_at(const Trace *trace, size_t position)
{
    return position < trace->order.count ? trace->lanes.at[trace->order.at[position]].depth : 0;
}

static void add_lane(Timeline *timeline, const TreePlan *plan, LaneId id, Track *states)
{
    const Trace *trace = timeline->scope->trace;
    const Lane *lane = &trace->lanes.at[id];
    bool parent = depth_at(trace, lane->position + 1) > lane->depth,
         folded = is_listed(plan->fold, lane);
    bool unfolded = list_has(plan->unfold, TEXT("all")) || is_listed(plan->unfold, lane);
    bool events =
        !states && !timeline->blank[id] && !timeline->types.count && has_events(trace, lane);
    size_t own = timeline->planned.count;
    *PUSH(timeline->planned) = (PlannedBand){.kind = states || events ? BAND_STATES : BAND_EMPTY,
                                             .lane = id,
                                             .track = states,
                                             .depth = -1,
                                             .marks_events = events};
    bool more = folded || add_details(timeline, id, states, unfolded,
                                      unfolded || !(plan->brief || timeline->types.count));
    PlannedBand *planned = &timeline->planned.at[own];
    planned->fold = more && (folded || states || !timeline->types.count) ? '+'
                    : parent || timeline->planned.count > own + 1        ? '-'
                                                                         : '\0';
    if (plan->brief && planned->kind == BAND_EMPTY && !more && !unfolded && parent &&
        depth_at(trace, lane->position + 2) <= lane->depth)
        timeline->planned.count = own;
    if (lane->depth < timeline->top_depth && parent && !folded && !unfolded)
        timeline->planned.count = own;
}

/* That of the lanes just below the deepest container that holds all the states. */
static uint32_t top_depth(const Timeline *timeline)
{
    const Lane *lanes = timeline->scope->trace->lanes.at,
               *first = &lanes[timeline->tracks.at[0]->lane],
               *last = &lanes[LAST(timeline->tracks)->lane];
    uint32_t top = first->depth;
    while (first != last && (first->depth || last->depth)) {
        const Lane **deeper = first->depth > last->depth ? &first : &last;
        *deeper = &lanes[(*deeper)->parent];
    }
    return first == last ? MIN(first->depth + 1, top) : 0;
}

/* Stops early, returning false, once there are too many bands. */
static bool plan_tree(Timeline *timeline, TreePlan *plan)
{
    const Trace *trace = timeline->scope->trace;
    size_t next_track = 0;
    uint32_t hidden_below = UINT32_MAX;
    timeline->planned.count = 0;
    timeline->top_depth = plan->bare ? top_depth(timeline) : 0;
    EACH (id, timeline->scope->selection.lanes) {
        const Lane *lane = &trace->lanes.at[*id];
        Track *states =
            next_track < timeline->tracks.count && timeline->tracks.at[next_track]->lane == *id
                ? timeline->tracks.at[next_track++]
                : NULL;
        if (lane->depth > hidden_below)
            continue;
        drop_empty(timeline, plan, lane->depth);
        add_lane(timeline, plan, *id, states);
        hidden_below = is_listed(plan->fold, lane) ? lane->depth : UINT32_MAX;
        if (timeline->planned.count > plan->most + lane->depth + 1)
            return false;
    }
    drop_empty(timeline, plan, 0);
    return timeline->planned.count <= plan->most;
}

/* Without kinds to choose a lane by, the row sums them all. */
static void add_group(Timeline *timeline, size_t first, size_t end, Kinds *kinds)
{
    size_t shown = kinds ? kinds_choose(kinds, first, end) : first;
    for (size_t i = first; kinds && i < end; i++)
        shown = timeline->tracks.at[i]->lane == timeline->picture->focus ? i : shown;
    Track *track = timeline->tracks.at[shown];
    *PUSH(timeline->planned) = (PlannedBand){.kind = BAND_STATES,
                                             .lane = track->lane,
                                             .track = track,
                                             .depth = -1,
                                             .first = (uint32_t)first,
                                             .count = (uint32_t)(end - first),
                                             .summed = !kinds};
}

/* Half a row has no room for a bar, which is worth giving up only to see every lane. */
static void plan_evenly(Timeline *timeline, size_t rows)
{
    Picture *picture = timeline->picture;
    size_t count = timeline->tracks.count;
    picture->halved = picture->can_halve && count > rows && count <= 2 * rows;
    size_t groups = MIN(count, rows << picture->halved);
    timeline->planned.count = 0;
    Kinds kinds = kinds_find(timeline, groups);
    for (size_t group = 0; group < groups; group++)
        add_group(timeline, group * count / groups, (group + 1) * count / groups, &kinds);
    kinds_free(&kinds);
    if (groups && groups < count)
        timeline_add_note(
            timeline, text_format(&picture->arena,
                                  "Each row is one of up to %zu lanes, chosen to show every kind.",
                                  (count + groups - 1) / groups));
}

static int64_t group_of(const Timeline *timeline, size_t index, size_t key)
{
    const Lane *lane = &timeline->scope->trace->lanes.at[timeline->tracks.at[index]->lane];
    int64_t group = key == BY_CPU    ? -1 /* each track is of a CPU already */
                    : key == BY_RANK ? lane->rank
                    : key == BY_NODE ? (int64_t)lane->node - 1
                    : lane->depth    ? (int64_t)lane->parent
                                     : -1;
    return group < 0 ? -1 - (int64_t)index : group;
}

/* `order` has a key for each track, and is sorted too. */
static void reorder_tracks(Timeline *timeline, Keyed *order)
{
    sort_keyed(order, timeline->tracks.count);
    TrackList sorted = {0};
    for (size_t i = 0; i < timeline->tracks.count; i++)
        *PUSH(sorted) = timeline->tracks.at[order[i].item];
    free((void *)timeline->tracks.at);
    timeline->tracks = sorted;
}

static void sort_lanes(Timeline *timeline)
{
    Keyed *order = NEW_RAW(Keyed, timeline->tracks.count);
    for (size_t i = 0; i < timeline->tracks.count; i++)
        order[i] =
            (Keyed){usefulness_key(timeline, timeline->useful[timeline->tracks.at[i]->lane]), i};
    reorder_tracks(timeline, order);
    free(order);
}

static int by_usefulness(const void *a, const void *b, void *context)
{
    const Timeline *timeline = context;
    const PlannedBand *left = a, *right = b;
    int order = ORDER(usefulness_key(timeline, usefulness_of_band(timeline, left)),
                      usefulness_key(timeline, usefulness_of_band(timeline, right)));
    return order ? order : ORDER(left->first, right->first);
}

static void fold_blanks(Timeline *timeline)
{
    size_t kept = 0;
    EACH (track, timeline->tracks)
        if (!timeline->blank[(*track)->lane])
            timeline->tracks.at[kept++] = *track;
    timeline->tracks.count = kept;
}

static void note_folded(const Timeline *timeline, size_t blanks)
{
    if (blanks)
        timeline_add_note(timeline,
                          text_format(&timeline->picture->arena,
                                      "%s empty lane%s folded away; %s shows all.",
                                      units_count(blanks).text, blanks == 1 ? " is" : "s are",
                                      timeline->picture->scrolls ? "b" : "--by lane"));
}

/* Lanes of one group need not be neighbours, as when ranks are dealt out to nodes in turn. */
static void plan_groups(Timeline *timeline, size_t key)
{
    size_t count = timeline->tracks.count;
    Dict firsts = {0};
    Keyed *order = NEW_RAW(Keyed, count);
    for (size_t i = 0; i < count; i++) {
        int64_t group = group_of(timeline, i, key);
        uint64_t *first = dict_put(&firsts, 0, KEY(group));
        *first = *first ? *first : i + 1;
        order[i] = (Keyed){(int64_t)*first, i};
    }
    reorder_tracks(timeline, order);
    for (size_t first = 0, next; first < count; first = next) {
        for (next = first; next < count && order[next].key == order[first].key;)
            next++;
        add_group(timeline, first, next, NULL);
    }
    free(order);
    dict_free(&firsts);
}

/* Returns how many lanes it has left out. */
static size_t plan_lanes(Timeline *timeline, size_t key, bool tree)
{
    const Picture *picture = timeline->picture;
    const Request *request = &timeline->scope->request;
    size_t rows = timeline_rows(timeline);
    if (timeline->order) {
        sort_lanes(timeline);
        plan_evenly(timeline, key == BY_LANE ? timeline->tracks.count : rows);
        return 0;
    }
    /* A tree is worth some scrolling. A flat list of lanes is better seen whole. */
    bool must = key == BY_LANE || !timeline->tracks.count || request->fold || request->unfold;
    size_t room = tree && !picture->vector && !picture->part_columns ? MAX(4 * rows, 200) : rows;
    /* Curves are shown unasked only if they leave the states half of the room. */
    bool brief = timeline->tracks.count &&
                 !plan_tree(timeline, &(TreePlan){.most = picture->scrolls ? rows / 2 : rows});
    TreePlan plan = {request->fold, request->unfold, brief, brief && key == BY_AUTO,
                     must ? SIZE_MAX / 2 : room};
    if (plan_tree(timeline, &plan) && (must || timeline->planned.count <= rows ||
                                       timeline->planned.count > timeline->tracks.count))
        return plan.left_out;
    plan_evenly(timeline, rows);
    return 0;
}

bool plan_bands(Timeline *timeline, const char *keys)
{
    size_t key;
    if (!scope_key(timeline->scope, keys, &key))
        return false;
    if (key >= BY_RANK) {
        plan_groups(timeline, key);
        if (timeline->order)
            SORT_WITH(timeline->planned, by_usefulness, timeline);
        return true;
    }
    bool tree = timeline->scope->selection.lanes.count > timeline->tracks.count;
    size_t blanks =
        key == BY_AUTO && timeline->blanks < timeline->tracks.count ? timeline->blanks : 0;
    if (blanks)
        fold_blanks(timeline);
    note_folded(timeline, blanks + plan_lanes(timeline, key, tree));
    return true;
}
