#include "analysis/calls.h"

#include "base/sort.h"

typedef struct {
    Dict ids;
    CallTree nodes;
    Ids path; /* the node at each depth */
    char apart[64];
} Growing;

typedef struct {
    const Trace *trace;
    const TrackList *tracks;
    Window window;
    const uint8_t *elided;
    Work *work;
    Growing parts[MOST_JOBS];
} Merging;

static inline uint32_t child_of(Growing *tree, uint32_t parent, Name name, uint32_t site)
{
    uint64_t key = (uint64_t)site << 32 | name;
    const uint64_t *known = dict_find(&tree->ids, parent, KEY(key));
    if (known)
        return (uint32_t)*known;
    *dict_put(&tree->ids, parent, KEY(key)) = tree->nodes.count;
    uint16_t depth = parent == CALL_ROOT ? 0 : (uint16_t)(tree->nodes.at[parent].depth + 1);
    *PUSH(tree->nodes) = (CallNode){.parent = parent, .name = name, .site = site, .depth = depth};
    return (uint32_t)tree->nodes.count - 1;
}

/* Returns false if the call is elided. */
static inline bool add_call(const Merging *merging, Growing *tree, const Track *track, size_t row)
{
    Name name = state_name(track, row);
    int64_t flags = state_flags(track, row);
    if (merging->elided && merging->elided[name])
        return false;
    size_t depth = state_depth(track, row);
    uint32_t parent = depth ? tree->path.at[depth - 1] : CALL_ROOT;
    uint32_t id = tree->path.at[depth] =
        child_of(tree, parent, name,
                 flags & FLAG_SAMPLED ? (uint32_t)series_get(&track->rows, row, STATE_DETAIL) : 0);
    Time start = state_start(track, row),
         time =
             window_clip(merging->window, start, start + series_get(&track->rows, row, STATE_SPAN));
    tree->nodes.at[id].count +=
        !(flags & FLAG_TWIN) &&
        (time || start >= merging->window.from || state_end(track, row) > merging->window.from);
    tree->nodes.at[id].total += time;
    return true;
}

HOT static void add_track(void *context, size_t item, size_t worker)
{
    Merging *merging = context;
    const Track *track = merging->tracks->at[item];
    Growing *tree = &merging->parts[worker];
    RESERVE(tree->path, track->depths);
    Cut cut = track_cut(track, merging->window.from, 0);
    /* An empty call at the start of the window may lie in one that ends there. */
    size_t holder = cut.row < track->rows.count ? state_parent(track, cut.row) : NO_ROW;
    if (holder != NO_ROW && state_end(track, holder) <= cut.time)
        cut.top = holder;
    size_t next = cut.row, around = cut.top == NO_ROW ? 0 : state_depth(track, cut.top) + 1;
    size_t *rows = NEW_RAW(size_t, around);
    for (size_t row = cut.top, depth = around; depth; row = state_parent(track, row))
        rows[--depth] = row;
    for (size_t depth = 0; depth < around; depth++) {
        if (!add_call(merging, tree, track, rows[depth])) {
            next = state_after(track, rows[depth]);
            break;
        }
    }
    free(rows);
    for (size_t end = series_find(&track->rows, window_limit(merging->window));
         next < end && !work_stopped(merging->work);)
        next = add_call(merging, tree, track, next) ? next + 1 : state_after(track, next);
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

static void free_growing(Growing *tree)
{
    dict_free(&tree->ids);
    free(tree->nodes.at);
    free(tree->path.at);
}

static void graft(Growing *into, const Growing *from, Work *work)
{
    uint32_t *ids = NEW(uint32_t, from->nodes.count);
    for (size_t id = 1; id < from->nodes.count && !work_stopped(work); id++) {
        const CallNode *node = &from->nodes.at[id];
        ids[id] = child_of(into, ids[node->parent], node->name, node->site);
        into->nodes.at[ids[id]].count += node->count;
        into->nodes.at[ids[id]].total += node->total;
    }
    free(ids);
}

CallTree calls_of(const Trace *trace, const TrackList *tracks, Window window, const uint8_t *elided,
                  Work *work)
{
    Merging *merging = NEW(Merging, 1);
    *merging = (Merging){trace, tracks, window, elided, work};
    for (size_t worker = 0; worker < work->jobs; worker++)
        *PUSH(merging->parts[worker].nodes) = (CallNode){0};
    work_each(work, tracks->count, add_track, merging);
    for (size_t worker = 1; worker < work->jobs; worker++) {
        graft(merging->parts, &merging->parts[worker], work);
        free_growing(&merging->parts[worker]);
    }
    CallTree tree = calls_in_order(trace, &merging->parts[0].nodes, work);
    free_growing(merging->parts);
    free(merging);
    return tree;
}
