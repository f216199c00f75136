#include "analysis/calls.h"

#include "base/aggregator.h"
#include "base/stream.h"
#include "trace/cache.h"
#include "trace/overlap.h"
#include "trace/state_rows.h"

/* The parent of the root, which is each worker's first node. */
#define NO_NODE UINT32_MAX

typedef struct {
    const TrackList *tracks;
    Window window;
    const uint8_t *elided;
    Work *work;
    bool sampled, by_site;
    const Trace *trace;
    uint32_t *recent; /* see Walk; for each worker in turn */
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

/* A call, as far as the tree needs it. */
typedef struct {
    Time start, end;
    Name name;
    uint32_t site;
    size_t depth;
    int64_t flags;
} Call;

/* The last node that was found for a hash of its key, which saves most searches. */
enum { RECENT_NODES = 1024 };

typedef struct {
    Subtotals *nodes;
    Window window;
    bool sampled, by_site, has_sites;
    uint32_t *path; /* the node at each depth of the call before this one */
    uint32_t *recent;
} Walk;

static inline CallNode *find_node(const Walk *walk, uint32_t parent, Name name, uint32_t site,
                                  size_t depth)
{
    uint32_t *recent = &walk->recent[(parent * 97 + name * 13 + site) % RECENT_NODES];
    CallNode *node = (CallNode *)walk->nodes->rows + *recent;
    if (RARELY(node->parent != parent || node->name != name || node->site != site)) {
        node = child_of(walk->nodes, parent, name, site, depth);
        *recent = id_of(walk->nodes, node);
    }
    return node;
}

/* `self` is free until the tree is put in order, and holds the length of that call. */
static inline void offer_place(CallNode *node, uint32_t site, Wide length)
{
    if (site &&
        (!node->place || length > node->self || (length == node->self && site < node->place))) {
        node->place = site;
        node->self = length;
    }
}

/* Samples fall all over a function, so it is one node, with a nameless child for each line. */
static inline void add_call(const Walk *walk, const Call *call)
{
    Window window = walk->window;
    Time time = window_clip(window, call->start, call->end);
    bool seen = call->flags & FLAG_SAMPLED;
    uint32_t site = seen || (walk->by_site && walk->has_sites) ? call->site : 0;
    CallNode *node = find_node(walk, call->depth ? walk->path[call->depth - 1] : CALL_ROOT,
                               call->name, walk->sampled ? 0 : site, call->depth);
    uint32_t id = walk->path[call->depth] = id_of(walk->nodes, node);
    node->count += call->start >= window.from || call->end > window.from;
    node->total += time;
    node->seen |= seen;
    if (walk->has_sites && !seen)
        offer_place(node, call->site, time);
    if (walk->sampled && site)
        find_node(walk, id, NO_NAME, site, 0)->total += time;
}

static inline Call read_call(StateRows *rows, size_t row)
{
    size_t slot = state_rows_seek(rows, row);
    Time start = rows->columns[STATE_START][slot];
    return (Call){start,
                  start + rows->columns[STATE_SPAN][slot],
                  (Name)rows->columns[STATE_NAME][slot],
                  (uint32_t)rows->columns[STATE_DETAIL][slot],
                  (size_t)rows->columns[STATE_DEPTH][slot],
                  rows->columns[STATE_FLAGS][slot]};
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
    Walk walk = {&growing->nodes.of_worker[worker],
                 growing->window,
                 growing->sampled,
                 growing->by_site,
                 trace_type(growing->trace, track->type)->detail == DETAIL_SITE,
                 NEW(uint32_t, track->depths),
                 growing->recent + worker * RECENT_NODES};
    StateRows rows;
    state_rows_start(&rows, track, STATE_DEPTH);
    Overlap overlap = calls_and_their_callers(track, growing->window);
    for (size_t row; overlap_next(&overlap, &row) && !work_stopped(growing->work);) {
        Call call = read_call(&rows, row);
        Name own = call.name;
        call.name = growing->trace->offloads ? trace_family(growing->trace, own) : own;
        if (growing->elided && (growing->elided[own] || growing->elided[call.name]))
            overlap_skip_to(&overlap, state_after(track, row));
        else
            add_call(&walk, &call);
    }
    overlap_free(&overlap);
    free(walk.path);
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
    node->seen |= more->seen;
    offer_place(node, more->place, more->self);
    *PUSH(*merged) = id_of(into, node);
}

typedef struct {
    const Trace *trace;
    const CallNode *nodes;
} Ordering;

static int compare_sites(const Trace *trace, uint32_t a, uint32_t b)
{
    Site here = trace->sites.at[a], there = trace->sites.at[b];
    int order = ORDER(here.line, there.line);
    return order ? order
                 : text_compare(trace_text(trace, here.file), trace_text(trace, there.file));
}

static int by_family_and_time(const void *a, const void *b, void *context)
{
    const Ordering *ordering = context;
    const Trace *trace = ordering->trace;
    const CallNode *left = &ordering->nodes[*(const uint32_t *)a],
                   *right = &ordering->nodes[*(const uint32_t *)b];
    int order = ORDER(left->parent, right->parent);
    order = order ? order : ORDER(right->total, left->total);
    order =
        order ? order : text_compare(trace_text(trace, left->name), trace_text(trace, right->name));
    return order ? order : compare_sites(trace, left->site, right->site);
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

/* Gives each function the line with the most time, and drops the nodes of the lines. */
static void keep_longest_lines(const Trace *trace, CallTree *grown, Work *work)
{
    uint32_t *places = NEW(uint32_t, grown->count), kept = 1;
    for (size_t id = 1; id < grown->count && !work_stopped(work); id++) {
        CallNode node = grown->at[id], *parent = &grown->at[places[node.parent]];
        if (node.name) {
            node.parent = places[node.parent];
            node.sampled = true;
            grown->at[places[id] = kept++] = node;
        } else if (!parent->site || node.total > parent->self ||
                   (node.total == parent->self &&
                    compare_sites(trace, node.site, parent->site) < 0)) {
            /* `self` is free until the tree is put in order. */
            parent->site = node.site;
            parent->self = node.total;
        }
    }
    grown->count = kept;
    free(places);
}

static CallTree grow(const Trace *trace, const TrackList *tracks, Window window,
                     const uint8_t *elided, bool by_site, Work *work)
{
    Growing growing = {.tracks = tracks,
                       .window = window,
                       .elided = elided,
                       .work = work,
                       .trace = trace,
                       .by_site = by_site,
                       .sampled =
                           !by_site && tracks->count &&
                           trace_type(trace, tracks->at[0]->type)->origin == ORIGIN_SAMPLED_STACKS,
                       .recent = NEW(uint32_t, work->jobs * RECENT_NODES),
                       .nodes = aggregator_new(sizeof(CallNode), work)};
    for (size_t worker = 0; worker < work->jobs; worker++)
        child_of(&growing.nodes.of_worker[worker], NO_NODE, NO_NAME, 0, 0);
    work_each(work, tracks->count, add_track, &growing);
    Ids merged = {0};
    const Subtotals *all = aggregator_merge(&growing.nodes, merge_node, &merged);
    CallTree grown = {all->rows, all->count, all->room};
    if (growing.sampled)
        keep_longest_lines(trace, &grown, work);
    CallTree tree = calls_in_order(trace, &grown, work);
    free(growing.recent);
    aggregator_free(&growing.nodes);
    free(merged.at);
    return tree;
}

static void pass_tree(Stream *stream, CallTree *tree)
{
    STREAM_ARRAY(stream, *tree);
}

/* Memos stay until the end, and each window has its own, so only small trees are kept. */
enum { MOST_KEPT_NODES = 20000 };

CallTree calls_of(const Trace *trace, const TrackList *tracks, Window window, const uint8_t *elided,
                  bool by_site, Work *work)
{
    if (elided)
        return grow(trace, tracks, window, elided, by_site, work);
    Memos *memos = &trace->cache->memos;
    Buffer question = {0};
    memo_add_tracks(&question, tracks);
    MemoKey key = {"calls", window, by_site, buffer_text(&question)};
    Text kept = memos_find(memos, key);
    CallTree tree = {0};
    if (kept.at)
        pass_tree(&(Stream){.input = kept}, &tree);
    else
        tree = grow(trace, tracks, window, NULL, by_site, work);
    if (!kept.at && tree.count <= MOST_KEPT_NODES && !work_stopped(work)) {
        Buffer bytes = {0};
        pass_tree(&(Stream){&bytes}, &tree);
        memos_keep(memos, key, bytes.at, bytes.count);
    }
    buffer_free(&question);
    return tree;
}
