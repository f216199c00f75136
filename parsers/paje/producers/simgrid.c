/* SimGrid, a simulator. Its traces describe the simulated platform as well as the program. */
#include "base/sort.h"
#include "load/reading.h"
#include "parsers/mpi_calls.h"
#include "parsers/paje/producers/producer.h"
#include "parsers/roles.h"
#include "trace/extras.h"

/* A receive with MPI_ANY_TAG has this tag in its link key, so the key matches no send. */
enum { WILDCARD_TAG = -444 };

static const KnownType TYPES[] = {
    {.name = "MPI_STATE", .identifies = true, .priority = 2},
    {.name = "HOST", .identifies = true},
    {0},
};

/* SimGrid names the root's type "0", and the types of its network zones L1, L2 and so on. */
static bool is_platform_type(const Trace *trace, TypeId id)
{
    Text name = id == NO_TYPE ? TEXT("0") : trace_text(trace, trace->types.at[id].name);
    return text_is(name, "HOST") || text_is(name, "LINK") || text_is(name, "ROUTER") ||
           (name.size && is_digit(name.at[name.size - 1]));
}

/* A link between two parts of the platform is a cable, and not a message. */
static void describe_type(const Trace *trace, Type *type)
{
    type->only_by_name = type->kind == KIND_MESSAGE && is_platform_type(trace, type->link_from) &&
                         is_platform_type(trace, type->link_to) &&
                         !text_ends(trace_text(trace, type->name), "_LINK");
}

/* A replay's own names for MPI calls. `kernel` is any point-to-point call or a barrier, so all that
 * is known of it is that it may wait for a message. */
static const struct {
    const char *name, *call;
} REPLAYED[] = {
    {"smpi_replay_run_init", "Init"},
    {"smpi_replay_run_finalize", "Finalize"},
    {"kernel", "Wait"},
    {"action_reducescatter", "Reduce_scatter"},
    {"gather", "Gather"},
    {"gatherv", "Gatherv"},
    {"allgather", "Allgather"},
    {"allgatherv", "Allgatherv"},
};

static bool is_replay(const Trace *trace)
{
    return trace_find_name(trace, text_of(REPLAYED[0].name));
}

static Role role_of(const Trace *trace, const Type *type, Text name, Text alias)
{
    (void)alias;
    Role role = roles_of_any_producer(name);
    if (role || !text_is(trace_text(trace, type->name), "MPI_STATE"))
        return role;
    for (size_t i = 0; i < COUNT(REPLAYED); i++)
        if (text_is(name, REPLAYED[i].name) && is_replay(trace))
            return mpi_calls_role_of_bare(text_of(REPLAYED[i].call));
    return text_take(&name, "action_") ? mpi_calls_role_of_bare(name) : ROLE_NONE;
}

/* A key is "source_destination_tag_serial". */
static bool read_link_key(Text key, int64_t *tag)
{
    size_t at = 0;
    for (int passed = 0; passed < 2 && at < key.size;)
        passed += key.at[at++] == '_';
    key = text_after(key, at);
    return number_take_signed(&key, tag) && text_starts(key, "_");
}

static bool is_wildcard_or_start(const LinkHalf *half)
{
    Text bytes = record_bytes(half->record);
    int64_t tag;
    return read_link_key(extras_take_text(&bytes), &tag) &&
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

/* MPI delivers the messages between two ranks in order. So if a source and a destination are left
 * with equally many unmatched sends and wildcard receives, those are paired in time order. */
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
        if (2 * starts != last - first)
            continue;
        for (size_t i = first; i < first + starts; i++)
            *PUSH(pairs) = (LinkPair){halves.at[i], halves.at[i + starts]};
    }
    reading_join(builder, pairs.at, pairs.count);
    free(pairs.at);
    free((void *)halves.at);
}

const PajeProducer SIMGRID_PRODUCER = {
    .name = "SimGrid",
    .comment = "SimGrid",
    .types = TYPES,
    .describe_type = describe_type,
    .role = role_of,
    .read_link_key = read_link_key,
    .finish = pair_wildcards,
};
