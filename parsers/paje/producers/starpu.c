/* StarPU, a task runtime, by way of starpu_fxt_tool. */
#include "parsers/paje/producers/producer.h"
#include "parsers/roles.h"

static const KnownType TYPES[] = {
    {.name = "MPI Program", .identifies = true},
    {.name = "Memory Node", .identifies = true},
    {.name = "Worker State", .identifies = true, .priority = 3},
    {.name = "Thread State", .priority = 2},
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
    type->written_twice = type->unordered = true;
    type->has_tasks = type->kind == KIND_STATE && type->priority;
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

const PajeProducer STARPU_PRODUCER = {
    .name = "StarPU",
    .unit_decimals = 3,
    .types = TYPES,
    .rank = rank_of,
    .describe_type = describe_type,
    .role = role_of,
    .read_link_value = read_link_value,
};
