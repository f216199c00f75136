#include "parsers/chrome/tracks.h"

#include "base/sort.h"
#include "load/assembly.h"
#include "parsers/categories.h"
#include "parsers/chrome/producers/table.h"
#include "parsers/roles.h"

static const struct {
    TypeKind kind;
    const char *nameless; /* the type of events without a category */
} KINDS[] = {[PILE_STATES] = {KIND_STATE, "State"},
             [PILE_ASYNC_STATES] = {KIND_STATE, "State"},
             [PILE_EVENTS] = {KIND_EVENT, "Event"},
             [PILE_COUNTER] = {KIND_COUNTER, "Counter"},
             [PILE_LINKS] = {KIND_MESSAGE, "Flow"}};

/* What is found out about a type while its tracks are made. */
typedef struct {
    const Category *category; /* or NULL */
    atomic_bool has_collectives;
} TypeNotes;

typedef struct {
    Reader *reader;
    const Gathered *gathered;
    TypeId *types; /* by pile */
    TypeNotes *notes;
    _Atomic uint8_t *roles; /* by name: the greatest that one of its categories gives */
    Gathered tracks;        /* the keys are of a lane and a type */
    ARRAY(TrackPlan) plans;
} Making;

static Text type_name(const Reader *reader, PileKey key)
{
    return key.category ? trace_text(reader->trace, key.category)
                        : text_of(KINDS[key.kind].nameless);
}

/* Of a converted trace's types, the first with MPI calls is searched for waits, and the id 0 would
 * mean that there is no Activity. */
static int place_of_type(Text name)
{
    return text_is(name, "Activity") - text_is(name, "MPI call");
}

static int by_type(const void *a, const void *b, void *context)
{
    const Making *making = context;
    PileKey left = making->gathered->keys.at[*(const uint32_t *)a],
            right = making->gathered->keys.at[*(const uint32_t *)b];
    int order = ORDER(KINDS[left.kind].kind, KINDS[right.kind].kind);
    if (order || left.category == right.category)
        return order;
    Text one = type_name(making->reader, left), other = type_name(making->reader, right);
    order = ORDER(place_of_type(one), place_of_type(other));
    return order ? order : text_compare(one, other);
}

static void describe_type(const Reader *reader, Type *type, const Category *category)
{
    bool is_converted = reader->producer->is_converted;
    type->meaning = type->kind == KIND_EVENT     ? MEANING_TEXT
                    : type->kind == KIND_COUNTER ? MEANING_READING
                                                 : MEANING_VALUE;
    type->real = type->kind == KIND_COUNTER;
    type->is_flow = type->only_by_name = type->kind == KIND_MESSAGE && !is_converted;
    if (type->kind != KIND_STATE || !category)
        return;
    type->merge_order = category->merge_order;
    type->priority = category->is_bookkeeping ? 0 : category->merge_order ? 1 : 2;
}

/* In the order of their names, so that it does not depend on which thread found which. */
static void add_types(Making *making, const Ids *order)
{
    Reader *reader = making->reader;
    Trace *trace = reader->trace;
    for (size_t i = 0; i < order->count; i++) {
        PileKey key = making->gathered->keys.at[order->at[i]];
        if (!i || by_type(&order->at[i - 1], &order->at[i], making)) {
            TypeId id = trace_add_type(trace, KINDS[key.kind].kind, type_name(reader, key));
            making->notes[id].category =
                key.kind <= PILE_ASYNC_STATES
                    ? chrome_category(reader->producer, type_name(reader, key))
                    : NULL;
            describe_type(reader, &trace->types.at[id], making->notes[id].category);
        }
        Type *type = &LAST(trace->types);
        making->types[order->at[i]] = (TypeId)trace->types.count - 1;
        if (key.kind != PILE_STATES || reader->producer->categories)
            continue;
        type->stack = true;
        type->merge_order = !reader->producer->is_converted;
        type->priority |= !reader->threads.at[key.thread].is_further;
    }
}

static void plan_tracks(Making *making, Gathered *gathered, const Ids *order)
{
    const Reader *reader = making->reader;
    EACH (pile, *order) {
        const Thread *thread = &reader->threads.at[gathered->keys.at[*pile].thread];
        WholePile *whole = &gathered->piles.at[*pile];
        TypeId type = making->types[*pile];
        if (reader->trace->lanes.at[thread->lane].dropped &&
            reader->trace->types.at[type].kind != KIND_MESSAGE) {
            pieces_release(&whole->bundles);
            continue;
        }
        /* What ranklet writes is in the order of its nesting. */
        gathered_add(&making->tracks, (PileKey){0, thread->lane, type}, &whole->bundles,
                     reader->producer->is_converted ? TIES_BY_POSITION : whole->ties);
        if (making->plans.count < making->tracks.piles.count)
            *PUSH(making->plans) =
                (TrackPlan){thread->lane, type, reader->files.at[thread->key.file].shift};
    }
}

static void raise_role(const Making *making, Name name, uint8_t usual)
{
    uint8_t given = atomic_load_explicit(&making->roles[name], memory_order_relaxed);
    while (RARELY(given < usual) &&
           !atomic_compare_exchange_weak(&making->roles[name], &given, usual))
        continue;
}

static void prepare_states(const Making *making, TypeNotes *notes, const Piece *piece)
{
    const Reader *reader = making->reader;
    uint8_t usual = notes->category ? (uint8_t)notes->category->role : ROLE_NONE;
    bool has_collectives = false;
    for (size_t i = 0; i < piece->count; i++) {
        Item *item = piece->items[i];
        Name name = (Name)item->values[ITEM_NAME];
        raise_role(making, name, usual);
        if (RARELY(trace_role(reader->trace, name) >= ROLE_ALL_TO_ALL) && notes->category)
            item->values[ITEM_DETAIL] = reader->producer->communicator(reader, item_bytes(item));
        has_collectives |=
            item->values[ITEM_DETAIL] || trace_role(reader->trace, name) >= ROLE_ALL_TO_ALL;
    }
    if (has_collectives)
        notes->has_collectives = true;
}

static void prepare_links(const Reader *reader, LaneId from, Piece *piece)
{
    const Lane *lanes = reader->trace->lanes.at;
    size_t kept = 0;
    for (size_t i = 0; i < piece->count; i++) {
        int64_t *to = &piece->items[i]->values[ITEM_LINK];
        *to = reader->threads.at[*to].lane;
        if (!lanes[from].dropped || !lanes[*to].dropped)
            piece->items[kept++] = piece->items[i];
    }
    piece->count = kept;
}

static void prepare_piece(void *context, const TrackPlan *plan, Piece *piece)
{
    const Making *making = context;
    if (making->reader->trace->types.at[plan->type].kind == KIND_STATE)
        prepare_states(making, &making->notes[plan->type], piece);
    else if (making->reader->trace->types.at[plan->type].kind == KIND_MESSAGE)
        prepare_links(making->reader, plan->lane, piece);
}

static void apply_notes(const Making *making, size_t names)
{
    Trace *trace = making->reader->trace;
    for (Name name = 1; name < names; name++)
        if (making->roles[name] && !trace_role(trace, name) &&
            !trace->names.list.at[name].is_iteration)
            roles_give(trace, name, (Role)making->roles[name]);
    for (TypeId id = 0; id < trace->types.count; id++)
        if (making->notes[id].has_collectives && trace->types.at[id].detail != DETAIL_CPU)
            trace->types.at[id].detail = DETAIL_COLLECTIVE;
    EACH (plan, making->plans) {
        const Category *category = making->notes[plan->type].category;
        if (category && making->reader->builder->window_known)
            trace_track(trace, plan->lane, plan->type)->trimmed_roles |= 1U << category->role;
    }
}

static void add_layers(const Making *making, size_t recorded_types)
{
    Trace *trace = making->reader->trace;
    for (const Category *category = making->reader->producer->categories;
         category && category->name; category++)
        for (TypeId id = 0; category->role && id < recorded_types; id++)
            if (making->notes[id].category == category)
                *PUSH(trace->activity.layers) =
                    (Layer){id, NO_NAME, category->on_device, category->is_pooled};
}

void chrome_tracks_make(Reader *reader, Gathered *gathered)
{
    Trace *trace = reader->trace;
    size_t count = gathered->keys.count;
    Making making = {reader, gathered, NEW_RAW(TypeId, count), NEW(TypeNotes, count)};
    Ids order = {0};
    for (uint32_t pile = 0; pile < count; pile++)
        *PUSH(order) = pile;
    SORT_WITH(order, by_type, &making);
    add_types(&making, &order);
    reader->producer->give_roles(reader);
    size_t names = trace->names.list.count, types = trace->types.count;
    making.roles = NEW(_Atomic uint8_t, names);
    plan_tracks(&making, gathered, &order);
    assembly_make_tracks(reader->builder, making.tracks.piles.at, making.plans.at,
                         making.plans.count, prepare_piece, &making);
    apply_notes(&making, names);
    add_layers(&making, types);
    categories_add_stack(trace);
    categories_add_activity(trace);
    gathered_free(&making.tracks);
    free(order.at);
    free(making.plans.at);
    free(making.types);
    free(making.notes);
    free((void *)making.roles);
}
