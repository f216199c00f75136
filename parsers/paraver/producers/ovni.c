/* ovni, the tracer of nOS-V and Nanos6. It writes only events, for one task whose "threads" are
 * all threads of the run in thread.prv, and all its CPUs in cpu.prv. */
#include "parsers/paraver/producers/layers.h"
#include "parsers/paraver/producers/producer.h"
#include "parsers/paraver/producers/signs.h"
#include "parsers/roles.h"
#include "trace/events.h"

enum { THREADS_ON_CPU = 3, THREAD_STATE = 4, FLUSH = 7, MPI_CALL = 25 };
enum { THREAD_RUNNING = 1 };

/* From the uppermost runtime down: OpenMP, Nanos6, nOS-V. The tasks of a lower one are only the
 * workers of the one above. */
static const int64_t TASK_TYPES[] = {51, 36, 11};
static const int64_t SUBSYSTEM_TYPES[] = {20, 30, 50, 37, 13};
static const int64_t RANK_TYPES[] = {14, 38}; /* each is one more than the rank */

static bool has_threads(const Trace *trace)
{
    return signs_declare(trace, THREAD_STATE, "Thread: thread state");
}

static bool recognise(const Trace *trace)
{
    if (has_threads(trace))
        return true;
    EACH (type, trace->types)
        if (text_ends(trace_text(trace, type->name), "of the RUNNING thread") ||
            text_ends(trace_text(trace, type->name), "of the RUNNING thread "))
            return true;
    return false;
}

/* The first of those types that is ever other than 0, or NO_TYPE. */
static TypeId first_with_values(const Trace *trace, const int64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        TypeId type = signs_type(trace, numbers[i]);
        EACH (lane, trace->order)
            if (signs_first_value(trace, *lane, type, SIZE_MAX))
                return type;
    }
    return NO_TYPE;
}

/* The labels list the tasks of the whole run, so they tell of a part too. */
static TypeId find_tasks(const Trace *trace)
{
    for (size_t i = 0; i < COUNT(TASK_TYPES); i++) {
        TypeId type = signs_type(trace, TASK_TYPES[i]);
        Ids labels = type == NO_TYPE ? (Ids){0} : trace_labels(trace, &trace->types.at[type]);
        free(labels.at);
        if (labels.count)
            return type;
    }
    return first_with_values(trace, TASK_TYPES, COUNT(TASK_TYPES));
}

/* Only a task tells its thread's rank. A run with neither ranks nor MPI is one process. */
static void find_ranks(Trace *trace, bool has_mpi)
{
    TypeId ranks = first_with_values(trace, RANK_TYPES, COUNT(RANK_TYPES));
    if (ranks == NO_TYPE && !has_mpi)
        return;
    Dict seen = {0};
    EACH (id, trace->order) {
        uint64_t value = signs_first_value(trace, *id, ranks, SIZE_MAX);
        trace->lanes.at[*id].rank = value && value <= INT32_MAX ? (int32_t)(value - 1) : NO_RANK;
        if (trace->lanes.at[*id].rank != NO_RANK)
            dict_put(&seen, 0, KEY(value));
    }
    trace->ranks = seen.count;
    dict_free(&seen);
}

static void describe_calls(Trace *trace, TypeId calls)
{
    trace->types.at[calls].meaning = MEANING_MPI_CALL;
    Ids labels = trace_labels(trace, &trace->types.at[calls]);
    EACH (label, labels)
        if (!roles_give_mpi(trace, *label))
            roles_give(trace, *label, ROLE_MPI);
    free(labels.at);
    layers_add(trace, (Layer){.type = PARAVER_MPI});
}

/* A thread that runs outside a task is in its runtime. Without a runtime, that is its work. */
static void add_running(Trace *trace, bool has_tasks)
{
    TypeId type = signs_type(trace, has_threads(trace) ? THREAD_STATE : THREADS_ON_CPU);
    if (type == NO_TYPE)
        return;
    layers_give_role(trace, type, ROLE_IDLE);
    Name running = trace_label(trace, &trace->types.at[type], THREAD_RUNNING);
    if (running)
        roles_give(trace, running, ROLE_NONE);
    layers_add(trace, (Layer){.type = type,
                              .name = has_tasks ? layers_name(trace, "No task", ROLE_IDLE)
                                                : layers_name(trace, "Running", ROLE_COMPUTE)});
}

static void describe(Trace *trace, Buffer *title)
{
    buffer_string(title, has_threads(trace) ? ", by thread" : ", by CPU");
    TypeId flush = signs_type(trace, FLUSH),
           calls = first_with_values(trace, &(int64_t){MPI_CALL}, 1), tasks = find_tasks(trace);
    find_ranks(trace, calls != NO_TYPE);
    if (flush != NO_TYPE)
        trace->types.at[flush].meaning = MEANING_FLUSH;
    layers_add(trace, (Layer){.type = flush});
    if (calls != NO_TYPE)
        describe_calls(trace, calls);
    if (tasks != NO_TYPE)
        trace->types.at[tasks].meaning = MEANING_FLAT_FRAME;
    EACH (lane, trace->order)
        if (tasks != NO_TYPE && events_track(trace, *lane, NO_TYPE))
            trace->lanes.at[*lane].duty = DUTY_WORKER;
    layers_add_work(trace, tasks, "Task", false);
    for (size_t i = 0; tasks != NO_TYPE && i < COUNT(SUBSYSTEM_TYPES); i++)
        layers_add(trace, (Layer){.type = signs_type(trace, SUBSYSTEM_TYPES[i])});
    add_running(trace, tasks != NO_TYPE);
    layers_finish(trace, has_threads(trace) ? "Not created" : "Idle", true);
}

const ParaverProducer OVNI_PRODUCER = {
    .name = "ovni",
    .recognise = recognise,
    .describe = describe,
    .late_ranks = true,
};
