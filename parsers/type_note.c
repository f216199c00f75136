#include "parsers/type_note.h"

#include "base/sort.h"
#include "parsers/meaning_note.h"

#define TYPE "type "
#define GAP "its gaps are "
#define ALIAS "formulas call it "
#define COMMUNICATOR "communicator "
#define ON_CPUS " on-cpus"
#define RANKS "and ranks"

static const char *const KINDS[] = {[KIND_STATE] = "states",
                                    [KIND_EVENT] = "events",
                                    [KIND_COUNTER] = "counter",
                                    [KIND_MESSAGE] = "links"};

static const struct {
    const char *word;
    size_t flag; /* in Type */
} FLAGS[] = {
    {" only-by-name", offsetof(Type, only_by_name)},
    {" stack", offsetof(Type, stack)},
    {" flow", offsetof(Type, is_flow)},
    {" inside-mpi", offsetof(Type, inside_mpi)},
    {" tasks", offsetof(Type, has_tasks)},
    {" always-left", offsetof(Type, always_left)},
    {" hides-waiting", offsetof(Type, hides_waiting)},
    {" sums-tests", offsetof(Type, sums_tests)},
    {" from-events", offsetof(Type, from_events)},
};

static const char *const DIMENSIONS[] = {[DIMENSION_TIME] = " time", [DIMENSION_SIZE] = " size"};

/* The producers of Paje are known again by their types, and need no notes. */
bool type_note_is_needed(const Extract *extract)
{
    const Trace *trace = extract->trace;
    bool is_native = strcmp(trace->format, "paje") == 0 && !trace->made_from;
    bool is_needed = trace->activity.type || trace->communicators.count ||
                     trace_has_logical_times(trace) || meaning_note_has_lanes(trace);
    EACH (type, trace->types)
        is_needed |= type->merge_order || type->is_flow;
    EACH (lane, trace->lanes)
        is_needed |= lane->device && !is_native;
    return is_needed && (is_native || !extract->one_type);
}

static void add_number(Buffer *out, const char *word, int64_t number)
{
    if (number)
        buffer_format(out, "%s%lld", word, (long long)number);
}

static void add_uses(const Trace *trace, TypeId id, Buffer *out)
{
    const ActivityPlan *plan = &trace->activity;
    buffer_string(out, id == trace->summary_type ? " summary" : "");
    buffer_string(out, id == trace->timeline_type ? " timeline" : "");
    buffer_string(out, id && id == plan->type ? " activity" : "");
    for (size_t i = 0; trace->activity.pools_threads && i < plan->layers.count; i++)
        if (plan->layers.at[i].type == id)
            buffer_format(out, " layer %zu%s%s", i + 1,
                          plan->layers.at[i].is_pooled ? " pooled" : "",
                          plan->layers.at[i].devices_only ? " of-devices" : "");
}

static void write_type(const Trace *trace, TypeId id, Buffer *out)
{
    Type type = *trace_type(trace, id);
    type.from_events |= type.origin != ORIGIN_RECORDED && type.origin != ORIGIN_MPI_EVENTS &&
                        type.kind == KIND_STATE;
    buffer_format(out, NOTE_PREFIX TYPE "%s", KINDS[type.kind]);
    for (size_t i = 0; i < COUNT(FLAGS); i++)
        buffer_string(out, ((const bool *)&type)[FLAGS[i].flag] ? FLAGS[i].word : "");
    buffer_string(out,
                  type.kind == KIND_COUNTER && type.meaning == MEANING_INCREASE ? " increase" : "");
    if (type.dimension < COUNT(DIMENSIONS) && DIMENSIONS[type.dimension])
        buffer_string(out, DIMENSIONS[type.dimension]);
    if (type.kind == KIND_STATE && type.detail == DETAIL_CPU && trace_may_share_cpus(trace))
        buffer_string(out, ON_CPUS);
    add_number(out, " priority ", type.priority);
    add_number(out, " merged ", type.merge_order);
    add_uses(trace, id, out);
    meaning_note_add_line(out, ": ", trace_text(trace, type.name));
    if (type.kind == KIND_COUNTER && type.origin == ORIGIN_EVENTS && type.alias &&
        type.alias != type.name)
        meaning_note_add_line(out, NOTE_PREFIX ALIAS, trace_text(trace, type.alias));
    /* Recorded states with a gap are not searched for MPI calls; see mpi_track. */
    if (type.gap && type.origin != ORIGIN_MPI_EVENTS)
        meaning_note_add_line(out, NOTE_PREFIX GAP, trace_text(trace, type.gap));
}

void type_note_write(const Extract *extract, Buffer *out)
{
    for (TypeId id = 0; id < trace_type_count(extract->trace); id++) {
        const Type *type = trace_type(extract->trace, id);
        if (extract->wanted[id] && type->used && type->kind != KIND_EVENT &&
            type->kind != KIND_CONTAINER)
            write_type(extract->trace, id, out);
    }
}

/* Lines are kept short, since other readers have limits. */
void type_note_write_communicators(const Trace *trace, Buffer *out)
{
    enum { RANKS_IN_LINE = 12 };
    EACH (communicator, trace->communicators) {
        buffer_format(out, NOTE_PREFIX COMMUNICATOR "%lld", (long long)communicator->id);
        add_number(out, " application ", communicator->application);
        add_number(out, " split ", (int64_t)communicator->first_group);
        buffer_string(out, communicator->mirrors_roots ? " mirrors-roots:" : ":");
        for (size_t i = 0; i < communicator->ranks.count; i++)
            buffer_format(out, "%s %u", i && i % RANKS_IN_LINE == 0 ? "\n" NOTE_PREFIX RANKS : "",
                          communicator->ranks.at[i]);
        buffer_byte(out, '\n');
    }
}

/* 0 if the note does not go on with that word and a number. */
static int take_number(Text *note, const char *word)
{
    uint64_t number;
    return text_take(note, word) && number_take_unsigned(note, &number) && number <= LANE_LIMIT
               ? (int)number
               : 0;
}

typedef struct {
    int place;
    Layer layer;
} PlacedLayer;

typedef struct {
    Trace *trace;
    Dict types; /* one more than their ids, by kind and name */
    ARRAY(PlacedLayer) layers;
    TypeId last; /* that a note was of, or NO_TYPE */
} Noting;

static void read_uses(Noting *noting, Text note)
{
    Trace *trace = noting->trace;
    TypeId id = noting->last;
    trace->summary_type = text_take(&note, " summary") ? id : trace->summary_type;
    trace->timeline_type = text_take(&note, " timeline") ? id : trace->timeline_type;
    trace->activity.type = text_take(&note, " activity") ? id : trace->activity.type;
    int place = take_number(&note, " layer ");
    Layer layer = {id, .is_pooled = text_take(&note, " pooled")};
    layer.devices_only = text_take(&note, " of-devices");
    if (place)
        *PUSH(noting->layers) = (PlacedLayer){place, layer};
}

static void read_type(Noting *noting, Text note)
{
    Text words = text_cut(&note, ':');
    TypeKind kind = 0;
    while (kind < COUNT(KINDS) && !text_take(&words, KINDS[kind]))
        kind++;
    const uint64_t *known = text_take(&note, " ") ? dict_find(&noting->types, kind, note) : NULL;
    noting->last = known ? (TypeId)*known - 1 : NO_TYPE;
    if (!known)
        return;
    Type *type = &noting->trace->types.at[noting->last];
    for (size_t i = 0; i < COUNT(FLAGS); i++)
        ((bool *)type)[FLAGS[i].flag] = text_take(&words, FLAGS[i].word);
    if (kind == KIND_COUNTER && text_take(&words, " increase"))
        type->meaning = MEANING_INCREASE;
    for (Dimension dimension = 0; dimension < COUNT(DIMENSIONS); dimension++)
        if (DIMENSIONS[dimension] && text_take(&words, DIMENSIONS[dimension]))
            type->dimension = dimension;
    type->stack &= kind == KIND_STATE;
    type->is_flow &= kind == KIND_MESSAGE;
    if (kind != KIND_STATE)
        return;
    type->detail = text_take(&words, ON_CPUS) ? DETAIL_CPU : type->detail;
    int priority = take_number(&words, " priority ");
    type->priority = MIN(priority, UINT8_MAX);
    type->merge_order = take_number(&words, " merged ");
    read_uses(noting, words);
}

static void read_gap(const Noting *noting, Text note)
{
    Trace *trace = noting->trace;
    if (noting->last != NO_TYPE && trace->types.at[noting->last].kind == KIND_STATE)
        trace->types.at[noting->last].gap = trace_name(trace, note);
}

static void read_ranks(Trace *trace, Text note)
{
    while (trace->communicators.count && text_starts(note, " "))
        *PUSH(LAST(trace->communicators).ranks) = (uint32_t)take_number(&note, " ");
}

static void read_communicator(Trace *trace, Text note)
{
    Communicator communicator = {0};
    uint64_t id;
    if (!number_take_unsigned(&note, &id) || id > INT64_MAX)
        return;
    communicator.id = (int64_t)id;
    communicator.application = (uint32_t)take_number(&note, " application ");
    communicator.first_group = (size_t)take_number(&note, " split ");
    communicator.mirrors_roots = text_take(&note, " mirrors-roots");
    *PUSH(trace->communicators) = communicator;
    text_take(&note, ":");
    read_ranks(trace, note);
}

static void check_sides(Trace *trace)
{
    EACH (communicator, trace->communicators) {
        if (communicator->first_group >= communicator->ranks.count)
            communicator->first_group = 0;
        communicator->mirrors_roots &= communicator->first_group > 0;
    }
}

static int by_place(const void *a, const void *b)
{
    return ORDER(((const PlacedLayer *)a)->place, ((const PlacedLayer *)b)->place);
}

static void add_layers(Noting *noting)
{
    SORT(noting->layers, by_place);
    EACH (placed, noting->layers)
        *PUSH(noting->trace->activity.layers) = placed->layer;
}

void type_note_apply(Trace *trace)
{
    Noting noting = {trace, .last = NO_TYPE};
    for (TypeId id = 0; id < trace->types.count; id++)
        *dict_put(&noting.types, trace->types.at[id].kind,
                  trace_text(trace, trace->types.at[id].name)) = id + 1;
    Text note;
    EACH (original, trace->originals) {
        if (meaning_note_take(original, TYPE, &note))
            read_type(&noting, note);
        else if (meaning_note_take(original, GAP, &note))
            read_gap(&noting, note);
        else if (meaning_note_take(original, ALIAS, &note) && noting.last != NO_TYPE)
            trace->types.at[noting.last].alias = trace_name(trace, note);
        else if (meaning_note_take(original, COMMUNICATOR, &note))
            read_communicator(trace, note);
        else if (meaning_note_take(original, RANKS, &note))
            read_ranks(trace, note);
    }
    check_sides(trace);
    add_layers(&noting);
    dict_free(&noting.types);
    free(noting.layers.at);
}
