#include "load/lanes.h"

#include "base/sort.h"

static void inherit(Trace *trace, Lane *lane)
{
    const Lane *parent = lane->parent == NO_LANE ? NULL : &trace->lanes.at[lane->parent];
    if (parent && parent->destroyed && (!lane->destroyed || parent->end < lane->end)) {
        lane->end = parent->end;
        lane->destroyed = true;
    }
    lane->depth = parent ? parent->depth + !parent->hidden : 0;
    lane->start = lane->created ? lane->start : trace->start;
    lane->end = lane->destroyed ? lane->end : trace->end;
}

/* The little of a lane that ordering needs, since lanes are large and may be a million. */
typedef struct {
    LaneId parent, first_child, sibling;
    uint32_t position;
    bool hidden;
} Node;

/* Only what is in here is worked on by one thread alone. All threads go over the lanes. */
typedef struct {
    Trace *trace;
    Node *nodes;  /* by lane, and one more for the top of the tree */
    Keyed *keyed; /* first the lanes with their keys, and later the ranks by position */
    Name unnamed;
    atomic_bool *is_taken; /* by name */
    atomic_bool any_unlabelled, any_name_repeats;
} Tree;

enum { LANES_PER_ITEM = 4096 };

static void survey_lanes(void *context, size_t item, size_t worker)
{
    (void)worker;
    Tree *tree = context;
    size_t from = item * LANES_PER_ITEM, to = MIN(from + LANES_PER_ITEM, tree->trace->lanes.count);
    for (size_t id = from; id < to; id++) {
        Lane *lane = &tree->trace->lanes.at[id];
        tree->nodes[id] = (Node){lane->parent, NO_LANE, NO_LANE, 0, lane->hidden};
        tree->keyed[id] = (Keyed){(int64_t)lane->key, id};
        if (lane->parent == NO_LANE)
            inherit(tree->trace, lane);
        if (!lane->label)
            tree->any_unlabelled = true;
    }
}

static void order_lanes(const Tree *tree)
{
    Trace *trace = tree->trace;
    Node *nodes = tree->nodes;
    size_t count = trace->lanes.count;
    sort_keyed(tree->keyed, count);
    nodes[count].first_child = NO_LANE;
    for (size_t i = count; i--;) {
        LaneId id = (LaneId)tree->keyed[i].item;
        Node *parent = &nodes[MIN(nodes[id].parent, count)];
        nodes[id].sibling = parent->first_child;
        parent->first_child = id;
    }
    RESERVE(trace->order, count);
    for (LaneId id = nodes[count].first_child; id != NO_LANE;) {
        if (nodes[id].parent != NO_LANE)
            inherit(trace, &trace->lanes.at[id]);
        nodes[id].position = (uint32_t)trace->order.count;
        if (!nodes[id].hidden)
            *PUSH(trace->order) = id;
        LaneId next = nodes[id].first_child;
        for (; next == NO_LANE && id != NO_LANE; id = nodes[id].parent)
            next = nodes[id].sibling;
        id = next;
    }
}

/* Gives them their positions, and their labels as names. */
static void place_lanes(void *context, size_t item, size_t worker)
{
    (void)worker;
    Tree *tree = context;
    size_t from = item * LANES_PER_ITEM, to = MIN(from + LANES_PER_ITEM, tree->trace->lanes.count);
    bool repeats = false;
    for (size_t id = from; id < to; id++) {
        Lane *lane = &tree->trace->lanes.at[id];
        lane->position = tree->nodes[id].position;
        lane->name = lane->label ? lane->label : tree->unnamed;
        if (lane->hidden)
            continue;
        tree->keyed[lane->position].key = lane->rank;
        repeats |= atomic_exchange(&tree->is_taken[lane->name], true);
    }
    if (repeats)
        tree->any_name_repeats = true;
}

/* How many lanes have each name. The caller frees it. */
static uint32_t *count_names(const Trace *trace)
{
    uint32_t *uses = NEW(uint32_t, trace->names.list.count);
    EACH (id, trace->order)
        uses[trace->lanes.at[*id].name]++;
    return uses;
}

/* Puts the next ancestor in front of each name that repeats, unless all its bearers have that one
 * in common. Returns whether any changed. */
static bool add_ancestors(Trace *trace, LaneId *ancestors)
{
    uint32_t *uses = count_names(trace), *shared = NEW(uint32_t, trace->names.list.count);
    EACH (id, trace->order) {
        uint32_t *common = &shared[trace->lanes.at[*id].name],
                 ancestor = MIN(ancestors[*id], LANE_LIMIT) + 2;
        *common = !*common || *common == ancestor ? ancestor : 1;
    }
    bool changed = false;
    EACH (id, trace->order) {
        Lane *lane = &trace->lanes.at[*id];
        const Lane *ancestor = ancestors[*id] == NO_LANE ? NULL : &trace->lanes.at[ancestors[*id]];
        if (uses[lane->name] < 2 || shared[lane->name] != 1 || !ancestor || ancestor->hidden)
            continue;
        lane->name = trace_name_format(trace, "%s/%s", trace_text(trace, ancestor->label).at,
                                       trace_text(trace, lane->name).at);
        ancestors[*id] = ancestor->parent;
        changed = true;
    }
    free(uses);
    free(shared);
    return changed;
}

static void add_numbers(Trace *trace)
{
    size_t known = trace->names.list.count;
    uint32_t *uses = count_names(trace), *given = NEW(uint32_t, known);
    EACH (id, trace->order) {
        Lane *lane = &trace->lanes.at[*id];
        Name base = lane->name;
        while (lane->name < known && uses[lane->name] > (lane->name == base))
            lane->name =
                trace_name_format(trace, "%s #%u", trace_text(trace, base).at, ++given[base]);
    }
    free(uses);
    free(given);
}

static void make_names_unique(Trace *trace)
{
    enum { MOST_ANCESTORS = 16 };
    LaneId *ancestors = NEW_RAW(LaneId, trace->lanes.count);
    for (size_t id = 0; id < trace->lanes.count; id++)
        ancestors[id] = trace->lanes.at[id].parent;
    for (int round = 0; round < MOST_ANCESTORS && add_ancestors(trace, ancestors);)
        round++;
    add_numbers(trace);
    free(ancestors);
}

static size_t count_ranks(Keyed *ranks, size_t count)
{
    size_t distinct = 0;
    sort_keyed(ranks, count);
    for (size_t i = 0; i < count; i++)
        distinct += ranks[i].key != NO_RANK && (!i || ranks[i].key != ranks[i - 1].key);
    return distinct;
}

void lanes_finish(Trace *trace, Work *work)
{
    size_t count = trace->lanes.count, items = (count + LANES_PER_ITEM - 1) / LANES_PER_ITEM;
    Tree tree = {.trace = trace, .nodes = NEW_RAW(Node, count + 1), .keyed = NEW_RAW(Keyed, count)};
    work_all(work, items, survey_lanes, &tree);
    order_lanes(&tree);
    tree.unnamed = tree.any_unlabelled ? trace_name(trace, TEXT("unnamed")) : NO_NAME;
    tree.is_taken = NEW(atomic_bool, trace->names.list.count);
    work_all(work, items, place_lanes, &tree);
    if (tree.any_name_repeats)
        make_names_unique(trace);
    trace->ranks = count_ranks(tree.keyed, trace->order.count);
    free(tree.nodes);
    free(tree.keyed);
    free((void *)tree.is_taken);
}

void lanes_count_ranks(Trace *trace)
{
    Keyed *ranks = NEW_RAW(Keyed, trace->order.count);
    for (size_t i = 0; i < trace->order.count; i++)
        ranks[i] = (Keyed){trace->lanes.at[trace->order.at[i]].rank, 0};
    trace->ranks = count_ranks(ranks, trace->order.count);
    free(ranks);
}
