#include "analysis/calls.h"

#include "base/aggregator.h"
#include "trace/overlap.h"

/* The parent of the root, which is each worker's first node. */
#define NO_NODE UINT32_MAX

typedef struct {
    const TrackList *tracks;
    Window window;
    const uint8_t *elided;
    Work *work;
    Aggregator nodes;
} Growing;

static inline CallNode *child_of(Subtotals *nodes, uint32_t parent, Name name, uint32_t site,
                                 size_t depth)
{
    uint64_t key = (uint64_t)site << 32 | name;
    bool is_new;
    CallNode *node = subtotals_row(nodes, parent, KEY(key), &is_new);
    if (is_new)
        *node = (CallNode){.parent = parent, .name = name, .site = site, .depth = (uint16_t)depth};
    return node;
}

static inline uint32_t id_of(const Subtotals *nodes, const CallNode *node)
{
    return (uint32_t)(node - (const CallNode *)nodes->rows);
}

/* `path` has the node at each depth of the call before this one. */
static inline void add_call(Subtotals *nodes, uint32_t *path, const Track *track, size_t row,
                            Name name, Window window)
{
    Time start = state_start(track, row), end = start + series_get(&track->rows, row, STATE_SPAN);
    int64_t flags = state_flags(track, row);
    size_t depth = state_depth(track, row);
    uint32_t site =
        flags & FLAG_SAMPLED ? (uint32_t)series_get(&track->rows, row, STATE_DETAIL) : 0;
    CallNode *node = child_of(nodes, depth ? path[depth - 1] : CALL_ROOT, name, site, depth);
    path[depth] = id_of(nodes, node);
    node->count += start >= window.from || end > window.from;
    node->total += window_clip(window, start, end);
}

/* An empty call at the start of the window may lie in one that ends there. That one is outside the
 * window, and is not counted, but the path leads through it. */
static Overlap calls_and_their_callers(const Track *track, Window window)
{
    TrackPoint point = track_point(track, window.from, 0);
    size_t caller = point.row < track->rows.count ? state_parent(track, point.row) : NO_ROW;
    if (caller != NO_ROW && state_end(track, caller) <= point.time)
        point.top = caller;
    return overlap_from_point(track, point, window);
}

HOT static void add_track(void *context, size_t item, size_t worker)
{
    const Growing *growing = context;
    const Track *track = growing->tracks->at[item];
    Subtotals *nodes = &growing->nodes.of_worker[worker];
    uint32_t *path = NEW(uint32_t, track->depths);
    Overlap overlap = calls_and_their_callers(track, growing->window);
    for (size_t row; overlap_next(&overlap, &row) && !work_stopped(growing->work);) {
        Name name = state_name(track, row);
        if (growing->elided && growing->elided[name])
            overlap_skip_to(&overlap, state_after(track, row));
        else
            add_call(nodes, path, track, row, name, growing->window);
    }
    overlap_free(&overlap);
    free(path);
}

/* The context has, for each of this worker's nodes so far, its number in the merged tree. */
static void merge_node(void *context, Subtotals *into, const void *row)
{
    Ids *merged = context;
    const CallNode *more = row;
    bool is_root = more->parent == NO_NODE;
    merged->count = is_root ? 0 : merged->count;
    CallNode *node = child_of(into, is_root ? NO_NODE : merged->at[more->parent], more->name,
                              more->site, more->depth);
    node->count += more->count;
    node->total += more->total;
    *PUSH(*merged) = id_of(into, node);
}

typedef struct {
    const Trace *trace;
    const CallNode *nodes;
} Ordering;

static int by_family_and_time(const void *a, const void *b, void *context)
{
    const Ordering *ordering = context;
    const Trace *trace = ordering->trace;
    const CallNode *left = &ordering->nodes[*(const uint32_t *)a],
                   *right = &ordering->nodes[*(const uint32_t *)b];
    Site here = trace->sites.at[left->site], there = trace->sites.at[right->site];
    int order = ORDER(left->parent, right->parent);
    order = order ? order : ORDER(right->total, left->total);
    order =
        order ? order : text_compare(trace_text(trace, left->name), trace_text(trace, right->name));
    order = order ? order : ORDER(here.line, there.line);
    return order ? order
                 : text_compare(trace_text(trace, here.file), trace_text(trace, there.file));
}

/* A parent always has a lower number than its children, so two passes place all nodes. */
CallTree calls_in_order(const Trace *trace, const CallTree *grown, Work *work)
{
    const CallNode *nodes = grown->at;
    size_t count = grown->count;
    uint32_t *size = NEW(uint32_t, count), *place = NEW(uint32_t, count),
             *next = NEW(uint32_t, count);
    Ids order = {0};
    for (uint32_t id = (uint32_t)count; id-- > 1 && !work_stopped(work);) {
        size[nodes[id].parent] += size[id] + 1;
        *PUSH(order) = id;
    }
    SORT_UNTIL_STOPPED(order, by_family_and_time, (&(Ordering){trace, nodes}), work);
    CallTree tree = {NEW_RAW(CallNode, count), count, count};
    tree.at[CALL_ROOT] = (CallNode){.after = (uint32_t)count};
    EACH (id, order) {
        if (work_stopped(work))
            break;
        CallNode node = nodes[*id];
        place[*id] = place[node.parent] + 1 + next[node.parent];
        next[node.parent] += size[*id] + 1;
        node.parent = place[node.parent];
        node.after = place[*id] + size[*id] + 1;
        node.self = node.total;
        tree.at[place[*id]] = node;
        tree.at[node.parent].self -= node.total;
    }
    if (work_stopped(work))
        tree.count = tree.at[CALL_ROOT].after = 1;
    tree.at[CALL_ROOT].total = -tree.at[CALL_ROOT].self;
    tree.at[CALL_ROOT].self = 0;
    free(size);
    free(place);
    free(next);
    free(order.at);
    return tree;
}

CallTree calls_of(const Trace *trace, const TrackList *tracks, Window window, const uint8_t *elided,
                  Work *work)
{
    Growing growing = {.tracks = tracks,
                       .window = window,
                       .elided = elided,
                       .work = work,
                       .nodes = aggregator_new(sizeof(CallNode), work)};
    for (size_t worker = 0; worker < work->jobs; worker++)
        child_of(&growing.nodes.of_worker[worker], NO_NODE, NO_NAME, 0, 0);
    work_each(work, tracks->count, add_track, &growing);
    Ids merged = {0};
    const Subtotals *all = aggregator_merge(&growing.nodes, merge_node, &merged);
    CallTree tree = calls_in_order(trace, &(CallTree){all->rows, all->count, all->room}, work);
    aggregator_free(&growing.nodes);
    free(merged.at);
    return tree;
}
