/* The rows of PajeNG's pj_dump: container by container, and in each type by type. */
#include "base/sort.h"
#include "parsers/paje/dump/rows.h"

enum { PIECE_ROWS = 4096 };

/* A container's own row, some rows of a slice, or some links. */
typedef struct {
    LaneId lane;
    const Slice *slice;
    const Keyed *links;
    size_t from, to;
} Portion;

/* The links of one type that one container holds, by the time at which they are complete. An
 * item is the slice's index, and below it the row. */
enum { ROW_BITS = 36 };

/* What a container has of one type. */
typedef struct {
    LaneId lane;
    TypeId type;
    const Slice *slice; /* NULL for links */
    ARRAY(Keyed) links;
} Group;

typedef struct {
    Dump dump;
    ARRAY(Group) groups;
    Dict group_ids;
    uint32_t *places; /* by lane, in the dump */
    Ids lanes;        /* in that order */
    ARRAY(Portion) pieces;
} Plan;

static int by_bytes(Text a, Text b)
{
    int order = memcmp(a.at, b.at, MIN(a.size, b.size));
    return order ? order : ORDER(a.size, b.size);
}

static int by_identifier(const Trace *trace, TypeId a, TypeId b)
{
    if (a == NO_TYPE || b == NO_TYPE)
        return ORDER(a, b);
    return by_bytes(trace_text(trace, trace_type(trace, a)->alias),
                    trace_text(trace, trace_type(trace, b)->alias));
}

/* Siblings stand together, the one to be dumped first at the end. Lanes of other formats have no
 * identifiers, and keep their order. */
static int by_parent(const void *a, const void *b, void *context)
{
    const Dump *dump = context;
    const Trace *trace = dump->extract.trace;
    const Lane *left = &trace->lanes.at[*(const LaneId *)a],
               *right = &trace->lanes.at[*(const LaneId *)b];
    int order = ORDER(left->parent, right->parent);
    order = order ? order : by_identifier(trace, left->type, right->type);
    if (!order && dump->root != NO_LANE)
        order = by_bytes(trace_text(trace, left->alias), trace_text(trace, right->alias));
    return order ? order : ORDER(right->position, left->position);
}

static void order_lanes(Plan *plan)
{
    const Trace *trace = plan->dump.extract.trace;
    size_t count = trace->lanes.count;
    Ids sorted = {0}, pending = {0};
    EACH (id, trace->order)
        if (plan->dump.extract.involved[*id] && *id != plan->dump.root)
            *PUSH(sorted) = *id;
    SORT_WITH(sorted, by_parent, &plan->dump);
    uint32_t *first_child = NEW(uint32_t, count + 1);
    for (size_t i = sorted.count; i--;)
        first_child[MIN(trace->lanes.at[sorted.at[i]].parent, count)] = (uint32_t)i;
    for (*PUSH(pending) = plan->dump.root; pending.count;) {
        LaneId id = pending.at[--pending.count];
        plan->places[MIN(id, count)] = (uint32_t)plan->lanes.count;
        *PUSH(plan->lanes) = id;
        for (size_t i = first_child[MIN(id, count)];
             i < sorted.count && trace->lanes.at[sorted.at[i]].parent == id; i++)
            *PUSH(pending) = sorted.at[i];
    }
    free(first_child);
    free(sorted.at);
    free(pending.at);
}

static void group_links(Plan *plan, const Slice *slice)
{
    const Extract *extract = &plan->dump.extract;
    const Track *track = slice->track;
    for (size_t row = slice->first; row < slice->last && !work_stopped(extract->work); row++) {
        if (!extract_has_message(extract, track, row))
            continue;
        LaneId holder = message_holder(track, row);
        uint64_t *known = dict_put(&plan->group_ids, track->type, KEY(holder));
        if (!*known) {
            *PUSH(plan->groups) = (Group){holder, track->type};
            *known = plan->groups.count;
        }
        Time send = series_get(&track->rows, row, MESSAGE_SEND);
        *PUSH(plan->groups.at[*known - 1].links) =
            (Keyed){MAX(send, message_arrival(track, row)),
                    (uint64_t)(slice - extract->slices.at) << ROW_BITS | row};
    }
}

static uint32_t place_of(const Plan *plan, LaneId lane)
{
    return plan->places[MIN(lane, plan->dump.extract.trace->lanes.count)];
}

static int by_place(const void *a, const void *b, void *context)
{
    const Plan *plan = context;
    const Group *left = a, *right = b;
    int order = ORDER(place_of(plan, left->lane), place_of(plan, right->lane));
    order = order ? order : by_identifier(plan->dump.extract.trace, left->type, right->type);
    return order ? order : ORDER(left->type, right->type);
}

static void add_pieces(Plan *plan, const Group *group)
{
    size_t from = group->slice ? group->slice->first : 0;
    size_t last = group->slice ? group->slice->last : group->links.count;
    sort_keyed(group->links.at, group->links.count);
    do {
        size_t to = MIN(from + PIECE_ROWS, last);
        *PUSH(plan->pieces) = (Portion){group->lane, group->slice, group->links.at, from, to};
        from = to;
    } while (from < last);
}

static void make_plan(Plan *plan)
{
    order_lanes(plan);
    EACH (slice, plan->dump.extract.slices) {
        if (slice->type->kind == KIND_MESSAGE)
            group_links(plan, slice);
        else
            *PUSH(plan->groups) = (Group){slice->track->lane, slice->track->type, slice};
    }
    SORT_WITH(plan->groups, by_place, plan);
    size_t next = 0;
    EACH (lane, plan->lanes) {
        *PUSH(plan->pieces) = (Portion){*lane};
        while (next < plan->groups.count && plan->groups.at[next].lane == *lane)
            add_pieces(plan, &plan->groups.at[next++]);
    }
}

static void make_piece(void *context, size_t index, size_t worker, Buffer *out)
{
    (void)worker;
    const Plan *plan = context;
    const Dump *dump = &plan->dump;
    const Portion *piece = &plan->pieces.at[index];
    if (piece->slice)
        dump_rows(dump, piece->slice, piece->from, piece->to, out);
    else if (!piece->links)
        dump_container(dump, piece->lane, out);
    for (size_t i = piece->from; piece->links && i < piece->to; i++) {
        uint64_t item = piece->links[i].item;
        dump_link(dump, dump->extract.slices.at[item >> ROW_BITS].track, piece->lane,
                  item & (((uint64_t)1 << ROW_BITS) - 1), out);
    }
}

static void write_dump(const WriteRequest *request, Output *outputs)
{
    Plan plan = {.dump = dump_new(request),
                 .places = NEW(uint32_t, request->trace->lanes.count + 1)};
    make_plan(&plan);
    output_pieces(outputs, request->work, plan.pieces.count, make_piece, &plan);
    EACH (group, plan.groups)
        free(group->links.at);
    free(plan.groups.at);
    dict_free(&plan.group_ids);
    free(plan.places);
    free(plan.lanes.at);
    free(plan.pieces.at);
    extract_free(&plan.dump.extract);
}

const Writer PJDUMP_WRITER = {"pjdump", {NULL}, extract_needs, write_dump};
