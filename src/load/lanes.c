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

static void order_lanes(Trace *trace)
{
    size_t count = trace->lanes.count;
    Keyed *sorted = NEW_RAW(Keyed, count);
    for (size_t id = 0; id < count; id++)
        sorted[id] = (Keyed){(int64_t)trace->lanes.at[id].key, id};
    sort_keyed(sorted, count);
    /* Slot `count` stands for the top of the tree. */
    LaneId *first_child = NEW_RAW(LaneId, count + 1), *sibling = NEW_RAW(LaneId, count);
    memset(first_child, 0xff, (count + 1) * sizeof *first_child);
    for (size_t i = count; i--;) {
        LaneId *first = &first_child[MIN(trace->lanes.at[sorted[i].item].parent, count)];
        sibling[sorted[i].item] = *first;
        *first = (LaneId)sorted[i].item;
    }
    for (LaneId id = first_child[count]; id != NO_LANE;) {
        Lane *lane = &trace->lanes.at[id];
        inherit(trace, lane);
        lane->position = (uint32_t)trace->order.count;
        if (!lane->hidden)
            *PUSH(trace->order) = id;
        LaneId next = first_child[id];
        for (; next == NO_LANE && id != NO_LANE; id = trace->lanes.at[id].parent)
            next = sibling[id];
        id = next;
    }
    free(sorted);
    free(first_child);
    free(sibling);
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

static void name_lanes(Trace *trace)
{
    enum { MOST_ANCESTORS = 16 };
    LaneId *ancestors = NEW_RAW(LaneId, trace->lanes.count);
    for (size_t id = 0; id < trace->lanes.count; id++) {
        Lane *lane = &trace->lanes.at[id];
        lane->name = lane->label ? lane->label : trace_name(trace, TEXT("unnamed"));
        ancestors[id] = lane->parent;
    }
    for (int round = 0; round < MOST_ANCESTORS && add_ancestors(trace, ancestors);)
        round++;
    add_numbers(trace);
    free(ancestors);
}

static void count_ranks(Trace *trace)
{
    Keyed *ranks = NEW_RAW(Keyed, trace->order.count);
    size_t count = 0;
    EACH (id, trace->order)
        if (trace->lanes.at[*id].rank != NO_RANK)
            ranks[count++] = (Keyed){trace->lanes.at[*id].rank, 0};
    sort_keyed(ranks, count);
    for (size_t i = 0; i < count; i++)
        trace->ranks += !i || ranks[i].key != ranks[i - 1].key;
    free(ranks);
}

void lanes_finish(Trace *trace)
{
    order_lanes(trace);
    name_lanes(trace);
    count_ranks(trace);
}
