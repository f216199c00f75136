/* What the producers of Paje traces mean: their time unit, ranks, and the roles of their states. */
#include "base/sort.h"
#include "parsers/cut_note.h"
#include "parsers/mpi.h"
#include "parsers/paje/paje.h"
#include "trace/extras.h"

enum { WILDCARD_TAG = -444 };

static const struct {
    const char *name;
    int decimals;
} PRODUCERS[] = {
    [PRODUCER_UNKNOWN] = {NULL, 0},        [PRODUCER_SIMGRID] = {"SimGrid", 0},
    [PRODUCER_STARPU] = {"StarPU", 3},     [PRODUCER_EZTRACE] = {"EZTrace", 3},
    [PRODUCER_AKYPUERA] = {"Akypuera", 0}, [PRODUCER_PRV2PAJE] = {"prv2paje", 0},
};

/* Types by which a producer is recognised, by name or alias. Those with a priority are where its
 * lanes compute. */
static const struct {
    const char *type;
    Producer producer;
    int priority;
} SIGNS[] = {
    {"MPI_STATE", PRODUCER_SIMGRID, 2},    {"HOST", PRODUCER_SIMGRID, 0},
    {"MPI Program", PRODUCER_STARPU, 0},   {"Memory Node", PRODUCER_STARPU, 0},
    {"Worker State", PRODUCER_STARPU, 3},  {"Thread State", PRODUCER_UNKNOWN, 2},
    {"CT_Process", PRODUCER_EZTRACE, 0},   {"ST_Thread", PRODUCER_EZTRACE, 2},
    {"PROCESS", PRODUCER_AKYPUERA, 0},     {"STATE", PRODUCER_UNKNOWN, 2},
    {"APPLICATION", PRODUCER_PRV2PAJE, 0}, {"State", PRODUCER_UNKNOWN, 1},
};

static const struct {
    const char *name;
    Role role;
} ROLES[] = {
    {"computing", ROLE_COMPUTE}, {"execute", ROLE_COMPUTE},  {"action_compute", ROLE_COMPUTE},
    {"Executing", ROLE_COMPUTE}, {"Working", ROLE_COMPUTE},  {"Running", ROLE_COMPUTE},
    {"Idle", ROLE_IDLE},         {"Sleeping", ROLE_IDLE},    {"sleeping", ROLE_IDLE},
    {"Blocked", ROLE_IDLE},      {"Not created", ROLE_IDLE}, {"Nothing", ROLE_IDLE},
};

static const char *const STARPU_RUNTIME_STATES[] = {
    "Initializing", "Deinitializing", "FetchingInput", "PushingOutput",  "Overhead",
    "Callback",     "Scheduling",     "Progressing",   "Unpartitioning",
};

/* The first sign in a file says who wrote it, and the first file who wrote the trace. */
static void meet_sign(Paje *paje, Producer producer)
{
    paje->file.producer = paje->file.producer ? paje->file.producer : producer;
    paje->producer = paje->producer ? paje->producer : producer;
}

void producer_read_comment(Paje *paje, Text comment)
{
    Text unit = comment;
    if (paje->header.count == paje->header.first_of_file && text_find(comment, "SimGrid"))
        meet_sign(paje, PRODUCER_SIMGRID);
    int decimals;
    if (text_take(&unit, "# time unit:") && units_time_decimals(text_trim(unit), &decimals)) {
        paje->file.stated_decimals = decimals;
        paje->stated_decimals = paje->stated_decimals < 0 ? decimals : paje->stated_decimals;
    }
    /* A cut numbers its lanes as if it were read alone. */
    size_t notes = paje->builder->cut.lanes.count;
    if (cut_note_read(paje->builder, comment) && paje->trace->files.count > 1)
        paje->builder->cut.lanes.count = notes;
}

static bool is_platform_type(const Trace *trace, TypeId id)
{
    Text name = id == NO_TYPE ? TEXT("0") : trace_text(trace, trace->types.at[id].name);
    return text_is(name, "HOST") || text_is(name, "LINK") || text_is(name, "ROUTER") ||
           (name.size && is_digit(name.at[name.size - 1]));
}

void producer_meet_type(Paje *paje, TypeId id)
{
    const Trace *trace = paje->trace;
    Type *type = &trace->types.at[id];
    for (size_t i = 0; i < COUNT(SIGNS); i++) {
        if (!text_is(trace_text(trace, type->name), SIGNS[i].type) &&
            !text_is(trace_text(trace, type->alias), SIGNS[i].type))
            continue;
        meet_sign(paje, SIGNS[i].producer);
        type->priority = MAX(type->priority, SIGNS[i].priority);
    }
    type->workers = type->kind == KIND_STATE && type->priority;
    type->twins = type->lenient = paje->producer == PRODUCER_STARPU;
    type->aside = type->kind == KIND_MESSAGE && paje->producer == PRODUCER_SIMGRID &&
                  is_platform_type(trace, type->link_from) &&
                  is_platform_type(trace, type->link_to) &&
                  !text_ends(trace_text(trace, type->name), "_LINK");
}

void producer_meet_value(Paje *paje, TypeId type, Name name, Text alias)
{
    Trace *trace = paje->trace;
    NameInfo *info = &trace->names.list.at[name];
    if (trace->types.at[type].kind != KIND_STATE || !name)
        return;
    for (size_t i = 0; i < COUNT(ROLES); i++)
        if (text_is(info->text, ROLES[i].name))
            info->role = (uint8_t)ROLES[i].role;
    if (info->role || mpi_assign_role(trace, name))
        return;
    /* StarPU's own states have short aliases; a task goes by its name. */
    bool task = paje->producer == PRODUCER_STARPU && trace->types.at[type].workers &&
                text_equal(alias, info->text);
    for (size_t i = 0; i < COUNT(STARPU_RUNTIME_STATES); i++)
        task &= !text_is(info->text, STARPU_RUNTIME_STATES[i]);
    if (task)
        info->role = ROLE_COMPUTE;
}

/* The number between a prefix and either the end or a suffix. */
static int32_t number_between(Text text, const char *prefix, const char *suffix)
{
    uint64_t number;
    bool found = text_take(&text, prefix) && number_take_unsigned(&text, &number) &&
                 number <= INT32_MAX &&
                 (suffix ? text_starts(text, suffix)
                         : !text.size || !is_word(text.at[0]) || text.at[0] == '_');
    return found ? (int32_t)number : NO_RANK;
}

static int32_t own_rank(const Paje *paje, const Lane *lane)
{
    static const char *const PREFIXES[] = {"rank-", "rank", "rank ", "P#"};
    Text label = trace_text(paje->trace, lane->label);
    int32_t rank = NO_RANK;
    if (paje->producer == PRODUCER_STARPU)
        return number_between(trace_text(paje->trace, lane->alias), "", "_");
    if (paje->producer == PRODUCER_PRV2PAJE) {
        bool dotted = text_skip_past(&label, ".");
        if (dotted && text_skip_past(&label, "."))
            rank = number_between(label, "", NULL);
        return rank > 0 ? rank - 1 : NO_RANK;
    }
    for (size_t i = 0; i < COUNT(PREFIXES) && rank == NO_RANK; i++)
        rank = number_between(label, PREFIXES[i], NULL);
    return rank == NO_RANK ? number_between(trace_text(paje->trace, lane->alias), "rank-", NULL)
                           : rank;
}

int32_t producer_rank(const Paje *paje, const Lane *lane)
{
    int32_t rank = own_rank(paje, lane);
    return rank == NO_RANK && lane->parent != NO_LANE ? paje->trace->lanes.at[lane->parent].rank
                                                      : rank;
}

void producer_describe_link(const Paje *paje, Operands *operands)
{
    Text value = trace_text(paje->trace, operands->name), length = value, tag = value;
    if (paje->producer == PRODUCER_STARPU
            ? number_signed(value, &operands->bytes)
            : text_skip_past(&length, "len=") && number_take_signed(&length, &operands->bytes))
        operands->known |= HAS_BYTES;
    /* EZTrace writes a tag in hexadecimal only with its prefix. */
    if (text_skip_past(&tag, "tag=") &&
        (text_starts(tag, "0x") || number_take_signed(&tag, &operands->tag))) {
        operands->tag = text_starts(tag, "0x") ? strtol(tag.at, NULL, 16) : operands->tag;
        operands->known |= HAS_TAG;
    }
    operands->tag_in_key = paje->producer == PRODUCER_SIMGRID;
}

bool producer_key_tag(Text key, int64_t *tag)
{
    size_t at = 0;
    for (int passed = 0; passed < 2 && at < key.size;)
        passed += key.at[at++] == '_';
    key = text_after(key, at);
    return number_take_signed(&key, tag) && text_starts(key, "_");
}

static void choose_unit(Paje *paje)
{
    Trace *trace = paje->trace;
    trace->unit_decimals =
        paje->stated_decimals >= 0 ? paje->stated_decimals : PRODUCERS[paje->producer].decimals;
    if (paje->options->time_unit &&
        !units_time_decimals(text_of(paje->options->time_unit), &trace->unit_decimals))
        builder_fail(paje->builder, "unknown time unit '%s'", paje->options->time_unit);
}

void producer_fix_unit(Paje *paje)
{
    if (paje->unit_fixed)
        return;
    paje->unit_fixed = true;
    choose_unit(paje);
    builder_know_time(paje->builder, 0);
}

static bool is_wildcard_or_start(const LinkHalf *half)
{
    Text bytes = record_bytes(half->record);
    int64_t tag;
    return producer_key_tag(extras_take_text(&bytes), &tag) &&
           (half->record->kind == RECORD_LINK_START || tag == WILDCARD_TAG);
}

/* The key's "source_destination". */
static Text route_of(const LinkHalf *half)
{
    Text bytes = record_bytes(half->record), key = extras_take_text(&bytes), rest = key;
    text_cut(&rest, '_');
    return text_between(key.at, text_end(text_cut(&rest, '_')));
}

static int by_route(const void *a, const void *b)
{
    const LinkHalf *left = *(LinkHalf *const *)a, *right = *(LinkHalf *const *)b;
    int order = text_compare(route_of(left), route_of(right));
    order = order ? order : ORDER(left->record->kind, right->record->kind);
    order = order ? order
                  : ORDER(left->record->values[MESSAGE_SEND], right->record->values[MESSAGE_SEND]);
    return order ? order : ORDER(left->place, right->place);
}

/* MPI delivers the messages between two ranks in order. So where as many wildcard receives are left
 * as sends, they pair off in that order. */
static void pair_wildcards(Builder *builder)
{
    LinkHalves halves = links_waiting(&builder->links);
    size_t count = 0;
    EACH (half, halves)
        if (is_wildcard_or_start(*half))
            halves.at[count++] = *half;
    halves.count = count;
    SORT(halves, by_route);
    ARRAY(LinkPair) pairs = {0};
    for (size_t first = 0, last; first < count; first = last) {
        size_t starts = 0;
        for (last = first;
             last < count && text_equal(route_of(halves.at[last]), route_of(halves.at[first]));
             last++)
            starts += halves.at[last]->record->kind == RECORD_LINK_START;
        for (size_t i = first; 2 * starts == last - first && i < first + starts; i++)
            *PUSH(pairs) = (LinkPair){halves.at[i], halves.at[i + starts]};
    }
    reading_join(builder, pairs.at, pairs.count);
    free(pairs.at);
    free((void *)halves.at);
}

/* Needed where a container was used before it, or one above it, was created. */
static void spread_ranks(const Paje *paje)
{
    enum { MOST_ROUNDS = 16 };
    bool changed = true;
    for (int round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = false;
        EACH (lane, paje->trace->lanes) {
            int32_t rank = lane->rank == NO_RANK ? producer_rank(paje, lane) : lane->rank;
            changed |= rank != lane->rank;
            lane->rank = rank;
        }
    }
}

void producer_end(Paje *paje)
{
    Trace *trace = paje->trace;
    const char *name = PRODUCERS[paje->producer].name;
    choose_unit(paje);
    spread_ranks(paje);
    if (paje->producer == PRODUCER_SIMGRID)
        pair_wildcards(paje->builder);
    if (name)
        trace_add_fact(trace, "Producer", text_of(name));
    const char *reason = paje->options->time_unit     ? "as given with --time-unit"
                         : paje->stated_decimals >= 0 ? "as the file says"
                         : name                       ? "the producer's"
                                                      : "assumed; change it with --time-unit";
    trace_add_fact(
        trace, "Time unit",
        text_format(&trace->arena, "%s (%s)", units_time_name(trace->unit_decimals), reason));
}
