/* SimGrid, a simulator. Its traces describe the simulated platform as well as the program. */
#include "load/direct.h"
#include "parsers/mpi_calls.h"
#include "parsers/paje/producers/producer.h"
#include "parsers/paje/producers/simgrid_messages.h"
#include "parsers/roles.h"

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

static void describe_type(const Trace *trace, Type *type)
{
    Text name = trace_text(trace, type->name);
    /* When ranks are grouped by host, they are of a second type that is also called MPI. */
    type->any_lane = text_is(name, "MPI_LINK");
    /* Probes, MPI_Waitsome and MPI_Sendrecv with MPI_PROC_NULL have no state. */
    type->hides_waiting = text_is(name, "MPI_STATE");
    /* After a deadlock it ends the ranks in the midst of their calls. */
    type->always_left = text_is(name, "MPI_STATE");
    /* A link between two parts of the platform is a cable, and not a message. */
    type->only_by_name = type->kind == KIND_MESSAGE && is_platform_type(trace, type->link_from) &&
                         is_platform_type(trace, type->link_to) && !text_ends(name, "_LINK");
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

/* As in "3.32.0". Empty unless the file is as SimGrid wrote it: we drop that line when we convert.
 */
static Text version_of(PajeInput input)
{
    Text text = input.preamble;
    if (!text_skip_past(&text, "generated using SimGrid-"))
        return TEXT("");
    text = text_cut(&text, '\n');
    return text_word(&text);
}

static Dialect dialect_of(PajeInput input)
{
    Text version = version_of(input), command = input.preamble;
    uint64_t major = 0, minor = 0;
    bool known = number_take_unsigned(&version, &major) && text_take(&version, ".") &&
                 number_take_unsigned(&version, &minor);
    bool internals = text_skip_past(&command, "tracing/smpi/internals:") &&
                     !text_starts(command, "n") && !text_starts(command, "0") &&
                     !text_starts(command, "f") && !text_starts(command, "off");
    return (Dialect){known && (major > 3 || minor >= 30), internals};
}

/* Pairing needs the lines of the calls, which a first reading of a file does not keep. */
static bool start_again(Builder *builder)
{
    if (!builder->can_read_again || builder->trace->partial)
        return false;
    builder->keys_mislead = true;
    direct_give_up(builder);
    return true;
}

/* Keys mislead from the first of these calls on. Tests may do no harm, so an input that can be read
 * again is given the benefit of the doubt. */
static void define_value(PajeInput input, Text name, Place place)
{
    Builder *builder = input.builder;
    if (!version_of(input).size)
        return;
    Dialect dialect = dialect_of(input);
    bool misleads = builder->keys_mislead || dialect.internals || text_starts(name, "PMPI_Start") ||
                    (text_ends(name, "endrecv") && dialect.sendrecv_has_ranks) ||
                    (text_starts(name, "PMPI_Test") && !builder->can_read_again);
    if (misleads && !start_again(builder) && !builder->keep)
        links_hold(&builder->links, simgrid_type(builder->trace, "MPI_LINK"), place);
}

/* Whether halves are left over for another reason than that the file or the run ends early. */
static bool keys_have_misled(const Trace *trace, const Halves *halves)
{
    bool posts = trace_find_name(trace, TEXT("PMPI_Irecv"));
    EACH (half, halves->all) {
        LaneId receiver = half->link ? halves_lane(halves, half->route.destination) : NO_LANE;
        if (half->link && (!half->starts ||
                           (posts && receiver != NO_LANE && trace->lanes.at[receiver].destroyed)))
            return true;
    }
    return false;
}

static void add_count(Trace *trace, const char *title, size_t count, const char *what)
{
    if (count)
        trace_add_fact(trace, title,
                       text_format(&trace->arena, "%s %s", units_count(count).text, what));
}

static void mend_messages(PajeInput input)
{
    Builder *builder = input.builder;
    Trace *trace = builder->trace;
    PairingRules rules = {is_replay(trace), version_of(input).size};
    Halves halves = halves_read(builder, dialect_of(input));
    if (!(rules.original && keys_have_misled(trace, &halves) && start_again(builder))) {
        OneHalf counts = simgrid_pair(builder, &halves, rules);
        add_count(trace, "Inferred", counts.inferred,
                  "of the arrivals, since SimGrid records none in a test or MPI_Waitsome");
        add_count(trace, "Uncounted", counts.left_out + halves.one_sided,
                  "of the messages, since SimGrid has recorded only one end");
    }
    halves_free(&halves);
}

static const char *mode_of(const Trace *trace)
{
    if (is_replay(trace))
        return ", in replay mode";
    return trace_find_name(trace, TEXT("PMPI_Init")) && !trace_find_name(trace, TEXT("computing"))
               ? ", with MPI calls only"
               : "";
}

static void finish(PajeInput input)
{
    Trace *trace = input.builder->trace;
    if (is_replay(trace) && trace_find_name(trace, TEXT("kernel")))
        trace_add_fact(
            trace, "kernel",
            TEXT("any send, receive, wait or barrier; only late senders are found in it"));
    trace->elements_field = trace_find_name(trace, TEXT("Size"));
    mend_messages(input);
}

const PajeProducer SIMGRID_PRODUCER = {
    .name = "SimGrid",
    .comment = "SimGrid",
    .types = TYPES,
    .describe_type = describe_type,
    .role = role_of,
    .define_value = define_value,
    .read_link_key = simgrid_read_tag,
    .mode = mode_of,
    .finish = finish,
};
