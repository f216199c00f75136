/* Decides the rows of the timeline, so that any number of lanes fits. */
#include "base/sort.h"
#include "views/timeline/timeline.h"

#include <stdio.h>

enum { BY_AUTO, BY_LANE, BY_RANK, BY_NODE, BY_CONTAINER };
enum { MOST_LEVELS = 32 };

static bool is_listed(const TextList *list, const Lane *lane)
{
    char key[16];
    return list &&
           list_has(list, (Text){key, (size_t)snprintf(key, sizeof key, "%u", lane->position)});
}

static bool is_curve(const Trace *trace, const TypedTrack *entry)
{
    const Type *type = &trace->types.at[entry->type];
    return type->kind == KIND_COUNTER &&
           (type->origin == ORIGIN_RECORDED || type->origin == ORIGIN_SAMPLES);
}

/* Returns whether there are more details than these. */
static bool add_details(Timeline *timeline, LaneId id, Track *states, bool levels, bool curves)
{
    const Trace *trace = timeline->scope->trace;
    bool nested = states && states->depths > 1, more = nested && !levels;
    for (uint32_t depth = 0; nested && levels && depth < MIN(states->depths, MOST_LEVELS); depth++)
        *PUSH(timeline->strips) =
            (Strip){.kind = BAND_NAMES, .lane = id, .track = states, .depth = (int)depth};
    EACH (entry, trace->lanes.at[id].tracks) {
        more |= !curves && is_curve(trace, entry);
        if (curves && is_curve(trace, entry))
            *PUSH(timeline->strips) =
                (Strip){.kind = BAND_AREA, .lane = id, .track = entry->track, .depth = -1};
    }
    return more;
}

static bool has_events(const Trace *trace, const Lane *lane)
{
    EACH (entry, lane->tracks)
        if (trace->types.at[entry->type].kind == KIND_EVENT)
            return true;
    return false;
}

/* A container that leads to nothing is taken off again. */
static void drop_empty(Timeline *timeline, uint32_t depth)
{
    const Lane *lanes = timeline->scope->trace->lanes.at;
    while (timeline->strips.count && LAST(timeline->strips).kind == BAND_EMPTY &&
           LAST(timeline->strips).fold != '+' && lanes[LAST(timeline->strips).lane].depth >= depth)
        timeline->strips.count--;
}

typedef struct {
    const TextList *fold, *unfold;
    bool brief; /* curves are folded away, and a container of just one lane has no row */
    size_t most;
} TreePlan;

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
    bool events = !states && !timeline->types.count && has_events(trace, lane);
    size_t own = timeline->strips.count;
    *PUSH(timeline->strips) = (Strip){.kind = states || events ? BAND_NAMES : BAND_EMPTY,
                                      .lane = id,
                                      .track = states,
                                      .depth = -1,
                                      .marks_events = events};
    bool more = folded || add_details(timeline, id, states, unfolded,
                                      unfolded || !(plan->brief || timeline->types.count));
    Strip *strip = &timeline->strips.at[own];
    strip->fold = more && (folded || states || !timeline->types.count) ? '+'
                  : parent || timeline->strips.count > own + 1         ? '-'
                                                                       : '\0';
    if (plan->brief && strip->kind == BAND_EMPTY && !more && !unfolded && parent &&
        depth_at(trace, lane->position + 2) <= lane->depth)
        timeline->strips.count = own;
}

/* Stops early, returning false, once there are too many strips. */
static bool plan_tree(Timeline *timeline, TreePlan plan)
{
    const Trace *trace = timeline->scope->trace;
    size_t next_track = 0;
    uint32_t hidden_below = UINT32_MAX;
    timeline->strips.count = 0;
    EACH (id, timeline->scope->selection.lanes) {
        const Lane *lane = &trace->lanes.at[*id];
        Track *states =
            next_track < timeline->tracks.count && timeline->tracks.at[next_track]->lane == *id
                ? timeline->tracks.at[next_track++]
                : NULL;
        if (lane->depth > hidden_below)
            continue;
        drop_empty(timeline, lane->depth);
        add_lane(timeline, &plan, *id, states);
        hidden_below = is_listed(plan.fold, lane) ? lane->depth : UINT32_MAX;
        if (timeline->strips.count > plan.most + lane->depth + 1)
            return false;
    }
    drop_empty(timeline, 0);
    return timeline->strips.count <= plan.most;
}

static void add_group(Timeline *timeline, size_t first, size_t end, bool summed)
{
    size_t shown = first;
    for (size_t i = first; !summed && i < end; i++) {
        if (timeline->tracks.at[i]->lane == timeline->picture->focus) {
            shown = i;
            break;
        }
        shown = timeline->oddness[i] > timeline->oddness[shown] ? i : shown;
    }
    Track *track = timeline->tracks.at[shown];
    *PUSH(timeline->strips) = (Strip){
        BAND_NAMES, track->lane, track, -1, (uint32_t)first, (uint32_t)(end - first), summed};
}

static void plan_evenly(Timeline *timeline)
{
    Picture *picture = timeline->picture;
    size_t count = timeline->tracks.count;
    picture->halved = picture->can_halve && count > picture->height;
    size_t groups = MIN(count, MAX(picture->height, 1) << picture->halved);
    timeline->strips.count = 0;
    for (size_t group = 0; group < groups; group++)
        add_group(timeline, group * count / groups, (group + 1) * count / groups, false);
    if (groups && groups < count)
        picture->note =
            text_format(&picture->arena, "Each %s shows the least typical of up to %zu lanes.",
                        picture->halved ? "half row" : "row", (count + groups - 1) / groups);
}

static int64_t group_of(const Timeline *timeline, size_t index, size_t key)
{
    const Lane *lane = &timeline->scope->trace->lanes.at[timeline->tracks.at[index]->lane];
    int64_t group = key == BY_RANK   ? lane->rank
                    : key == BY_NODE ? (int64_t)lane->node - 1
                    : lane->depth    ? (int64_t)lane->parent
                                     : -1;
    return group < 0 ? -1 - (int64_t)index : group;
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
    sort_keyed(order, count);
    TrackList sorted = {0};
    for (size_t i = 0; i < count; i++)
        *PUSH(sorted) = timeline->tracks.at[order[i].item];
    free((void *)timeline->tracks.at);
    timeline->tracks = sorted;
    for (size_t first = 0, next; first < count; first = next) {
        for (next = first; next < count && order[next].key == order[first].key;)
            next++;
        add_group(timeline, first, next, true);
    }
    free(order);
    dict_free(&firsts);
}

bool timeline_plan(Timeline *timeline)
{
    const Picture *picture = timeline->picture;
    const Request *request = &timeline->scope->request;
    size_t key;
    if (!scope_key(timeline->scope, TIMELINE_VIEW.keys, &key))
        return false;
    if (key >= BY_RANK) {
        plan_groups(timeline, key);
        return true;
    }
    /* A tree is worth some scrolling. A flat list of lanes is better seen whole. */
    bool tree = timeline->scope->selection.lanes.count > timeline->tracks.count;
    bool must = key == BY_LANE || !timeline->tracks.count || request->fold || request->unfold;
    size_t room = tree && !picture->vector ? MAX(4 * picture->height, 200) : picture->height;
    bool brief =
        timeline->tracks.count && !plan_tree(timeline, (TreePlan){.most = picture->height});
    if (!plan_tree(timeline,
                   (TreePlan){request->fold, request->unfold, brief, must ? SIZE_MAX / 2 : room}))
        plan_evenly(timeline);
    return true;
}
