/* Kineto, the profiler of PyTorch. */
#include "parsers/chrome/arguments.h"
#include "parsers/chrome/producers/collectives.h"
#include "parsers/chrome/producers/producer.h"
#include "parsers/roles.h"

enum { ANNOTATIONS = 1, PYTHON, OPERATORS, RUNTIME, DRIVER };

/* Those with a capital are of 2021. */
static const Category CATEGORIES[] = {
    {"kernel", ROLE_COMPUTE, .on_device = true},
    {"Kernel", ROLE_COMPUTE, .on_device = true},
    {"gpu_memcpy", ROLE_COPY, .on_device = true},
    {"Memcpy", ROLE_COPY, .on_device = true},
    {"gpu_memset", ROLE_COPY, .on_device = true},
    {"Memset", ROLE_COPY, .on_device = true},
    {"cuda_driver", ROLE_COMPUTE, DRIVER, .is_pooled = true},
    {"cuda_runtime", ROLE_COMPUTE, RUNTIME, .is_pooled = true},
    {"mtia_runtime", ROLE_COMPUTE, RUNTIME, .is_pooled = true},
    {"xpu_runtime", ROLE_COMPUTE, RUNTIME, .is_pooled = true},
    {"Runtime", ROLE_COMPUTE, RUNTIME, .is_pooled = true},
    {"cpu_op", ROLE_COMPUTE, OPERATORS, .is_pooled = true},
    {"Operator", ROLE_COMPUTE, OPERATORS, .is_pooled = true},
    {"python_function", ROLE_COMPUTE, PYTHON},
    {"user_annotation", ROLE_COMPUTE, ANNOTATIONS},
    {"Trace", .is_bookkeeping = true},
    {"overhead", .is_bookkeeping = true},
    {0},
};

/* The last two are for a file that a script has rewritten without the header. */
static bool recognise(Text head)
{
    return (json_has_key(head, "\"schemaVersion\"") &&
            json_has_key(head, "\"deviceProperties\"")) ||
           json_has_key(head, "\"distributedInfo\"") || text_find(head, "\"cpu_op\"") ||
           json_has_key(head, "\"External id\"");
}

static void read_memory(Harvest *harvest)
{
    if (!text_is(harvest->event.members[MEMBER_NAME].text, "[memory]"))
        return;
    static const char *const TOTALS[][2] = {{"Total Allocated", "allocated bytes"},
                                            {"Total Reserved", "reserved bytes"}};
    bool on_host = text_is(arguments_find(harvest, "Device Type").text, "0");
    Buffer *name = &harvest->scratch;
    name->count = 0;
    buffer_string(name, on_host ? "CPU" : "GPU ");
    buffer_add(name, on_host ? TEXT("") : arguments_find(harvest, "Device Id").text);
    buffer_byte(name, ' ');
    /* The host's allocator reserves nothing. */
    for (size_t i = 0, stem = name->count; i < (on_host ? 1 : COUNT(TOTALS));
         i++, name->count = stem) {
        buffer_string(name, TOTALS[i][1]);
        arguments_add_step(harvest, harvest->reader->files.at[harvest->file].thread,
                           buffer_text(name), arguments_find(harvest, TOTALS[i][0]));
    }
}

/* A copy that is not called Async blocks until the GPU has done all before it. */
static bool only_waits(Text name)
{
    bool of_runtime = text_take(&name, "cuda") || text_take(&name, "cu") || text_take(&name, "hip");
    return of_runtime ? text_ends(name, "Synchronize") ||
                            (text_starts(name, "Memcpy") && !text_find(name, "Async"))
                      : text_ends(name, "::wait_tensor");
}

static void give_roles(Reader *reader)
{
    Trace *trace = reader->trace;
    trace->loose_clocks = trace->offloads = true;
    for (Name name = 1; name < trace->names.list.count; name++) {
        Text text = trace_text(trace, name);
        if (text_starts(text, "ProfilerStep#"))
            roles_mark_iteration(trace, name);
        else if (only_waits(text))
            roles_give(trace, name, ROLE_IDLE);
        else
            collectives_give_role(trace, name);
    }
}

/* Other accelerators have categories of their own. */
static void tell_unknown_work(const Reader *reader)
{
    EACH (thread, reader->threads)
        if (thread->does_work && !thread->on_host && !thread->on_device && thread->category &&
            !text_starts(trace_text(reader->trace, thread->category), "gpu_") &&
            !text_starts(trace_text(reader->trace, thread->category), "cuda_")) {
            trace_add_fact(reader->trace, "Not judged",
                           text_format(&reader->trace->arena,
                                       "the lanes of %.*s, whose meaning is not known",
                                       SHOWN(trace_text(reader->trace, thread->category))));
            return;
        }
}

static void describe(Reader *reader)
{
    Trace *trace = reader->trace;
    EACH (type, trace->types)
        if (type->kind == KIND_COUNTER && text_ends(trace_text(trace, type->name), "ed bytes"))
            type->dimension = DIMENSION_SIZE;
    tell_unknown_work(reader);
    collectives_describe(reader);
}

const ChromeProducer KINETO_PRODUCER = {
    .name = "PyTorch (Kineto)",
    .recognise = recognise,
    .categories = CATEGORIES,
    .is_flat = true,
    .read_instant = read_memory,
    .give_roles = give_roles,
    .communicator = collectives_communicator,
    .describe = describe,
};
