/* StarPU, a task runtime, by way of starpu_fxt_tool. */
#include "parsers/paje/producers/producer.h"
#include "parsers/roles.h"

enum { OF_OTHER_THREADS = 1, OF_THREADS, OF_WORKERS };

static const KnownType TYPES[] = {
    {.name = "MPI Program", .identifies = true},
    {.name = "Memory Node", .identifies = true},
    {.name = "Worker State", .identifies = true, .priority = OF_WORKERS},
    {.name = "Thread State", .priority = OF_THREADS},
    {.name = "User Thread State", .priority = OF_OTHER_THREADS},
    {.name = "Communication Thread State", .priority = OF_OTHER_THREADS},
    {0},
};

/* States of the runtime itself that go by their names, as tasks do. */
static const char *const RUNTIME_STATES[] = {
    "Initializing", "Deinitializing", "FetchingInput", "PushingOutput",  "Overhead",
    "Callback",     "Scheduling",     "Progressing",   "Unpartitioning",
};

/* Under MPI, every alias begins with its rank, as in 2_w0. */
static int32_t rank_of(Text name, Text alias)
{
    (void)name;
    return producer_number_between(alias, "", "_");
}

/* It writes one process after another, and sets a task twice: bare, and then with its details. */
static void describe_type(const Trace *trace, Type *type)
{
    (void)trace;
    type->unordered = true;
    type->written_twice = TWICE_WITH_DETAILS;
    type->has_tasks = type->kind == KIND_STATE && type->priority >= OF_THREADS;
}

/* Most of the runtime's own states have short aliases; a task has none but its name. */
static Role role_of(const Trace *trace, const Type *type, Text name, Text alias)
{
    (void)trace;
    Role usual = roles_of_usual_state(name);
    bool task = type->has_tasks && text_equal(alias, name);
    for (size_t i = 0; i < COUNT(RUNTIME_STATES); i++)
        task &= !text_is(name, RUNTIME_STATES[i]);
    return task && !usual ? ROLE_COMPUTE : usual;
}

/* The value of a transfer is its size. */
static LinkValue read_link_value(Text value)
{
    LinkValue link = {0};
    link.known = number_signed(value, &link.bytes) ? HAS_BYTES : 0;
    return link;
}

/* A worker is called after its kind and its device, and a CUDA one also after its stream:
 * 2_CUDA1_0. */
static Text device_of(Text label)
{
    static const char *const KINDS[] = {"CUDA", "HIP", "OpenCL", "OPENCL", "SYCL"};
    if (rank_of(label, label) != NO_RANK)
        text_cut(&label, '_');
    for (size_t i = 0; i < COUNT(KINDS); i++)
        if (producer_number_between(label, KINDS[i], NULL) != NO_RANK)
            return text_cut(&label, '_');
    return TEXT("");
}

static bool has_type(const Trace *trace, const Lane *lane, const char *name)
{
    EACH (entry, lane->tracks)
        if (text_is(trace_text(trace, trace->types.at[entry->type].name), name))
            return true;
    return false;
}

/* In older versions, what the MPI thread does for the scheduler is written as a user thread's,
 * whose container is never created. */
static void adopt_user_threads(Trace *trace)
{
    Dict programs = {0};
    for (LaneId id = 0; id < trace->lanes.count; id++) {
        Lane *lane = &trace->lanes.at[id];
        if (lane->created && lane->type != NO_TYPE &&
            text_is(trace_text(trace, trace->types.at[lane->type].name), "Program"))
            *dict_put(&programs, 0, KEY(lane->rank)) = id;
        const uint64_t *program = dict_find(&programs, 0, KEY(lane->rank));
        if (lane->created || !program || !has_type(trace, lane, "User Thread State"))
            continue;
        lane->parent = (LaneId)*program;
        lane->type = trace->types.at[lane->tracks.at[0].type].parent;
        lane->start = trace->lanes.at[*program].start;
        lane->created = true;
    }
    dict_free(&programs);
}

/* A worker's thread and its contexts repeat its states, and a memory node makes no calls. */
static void choose_stack_types(Trace *trace)
{
    bool workers = false;
    EACH (lane, trace->lanes)
        workers |= has_type(trace, lane, "Worker State");
    EACH (type, trace->types)
        type->stack &=
            !workers || type->priority == OF_WORKERS || type->priority == OF_OTHER_THREADS;
}

static bool has_contexts(const Trace *trace)
{
    EACH (lane, trace->lanes)
        EACH (entry, lane->tracks)
            if (text_starts(trace_text(trace, trace->types.at[entry->type].name), "InCtx"))
                return true;
    return false;
}

/* A worker that gets no task is a loss too. */
static void mark_workers(Trace *trace)
{
    EACH (type, trace->types)
        for (size_t id = 0; type->priority == OF_WORKERS && id < trace->lanes.count; id++)
            if (trace->lanes.at[id].type == type->parent)
                trace->lanes.at[id].duty = DUTY_WORKER;
}

static void finish(PajeInput input)
{
    Trace *trace = input.builder->trace;
    EACH (lane, trace->lanes)
        lane->device = trace_name(trace, device_of(trace_text(trace, lane->label)));
    mark_workers(trace);
    trace->iteration_field = trace_find_name(trace, TEXT("Iteration"));
    adopt_user_threads(trace);
    choose_stack_types(trace);
    if (has_contexts(trace))
        trace_add_fact(
            trace, "Contexts",
            TEXT("in InCtx types a task lasts until the next; its true length is in Worker State"));
}

static const char *mode_of(const Trace *trace)
{
    EACH (lane, trace->lanes)
        if (lane->rank != NO_RANK)
            return ", with MPI";
    return "";
}

const PajeProducer STARPU_PRODUCER = {
    .name = "StarPU",
    .unit_decimals = 3,
    .types = TYPES,
    .rank = rank_of,
    .describe_type = describe_type,
    .role = role_of,
    .read_link_value = read_link_value,
    .mode = mode_of,
    .finish = finish,
};
