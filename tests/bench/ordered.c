/* Loads traces, and prints the seconds of work in all, and in the slowest of each kind of stage
 * that only one thread could do at a time.
 * Usage: ordered JOBS PATH...
 *
 * The linker sends the loader's calls of gates, locks and thread pools through here (see bench.mk),
 * so the program itself carries no measuring. All times are of the thread's own CPU clock, less
 * what it spent waiting, so there may be fewer cores than jobs. With one job only the whole is
 * timed, so that it holds none of the cost of measuring. */
#include "load/pipeline.h"
#include "parsers/input/load.h"

#include <stdio.h>
#include <time.h>

typedef enum { FIRST_GATE, OTHER_GATE, TURN, LOCK, SERIAL, ITEM, STAGE_KINDS } StageKind;

static const char *const STAGE_NAMES[STAGE_KINDS] = {
    [FIRST_GATE] = "first gate", [OTHER_GATE] = "busiest shard", [TURN] = "turn",
    [LOCK] = "busiest lock",     [SERIAL] = "main thread alone", [ITEM] = "longest item",
};

/* A gate or a lock. Only the thread that holds it writes more than its address. */
typedef struct {
    const void *_Atomic address;
    StageKind kind;
    int64_t held_since, total;
} Stage;

enum { MOST_STAGES = 1 << 16 };

/* Global, because the wrapped calls have no room for a context. */
static Stage stages[MOST_STAGES];
static const void *_Atomic first_gate;
static bool times_stages;
static int64_t clock_cost; /* of one reading, which would otherwise pass for work */
static _Atomic int64_t all_waiting, turns, longest_item, in_crews;
static _Thread_local struct {
    int64_t waited, turn_since;
    const Gate *gate; /* the last that it entered */
    int gates_held;
    bool is_waiting;
} thread;

static int64_t nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static int64_t worked(void)
{
    return times_stages ? nanoseconds(CLOCK_THREAD_CPUTIME_ID) - thread.waited : 0;
}

/* The thread's clock of work stands still from here until end_wait. */
static int64_t begin_wait(void)
{
    thread.is_waiting = true;
    return worked();
}

static void end_wait(int64_t since)
{
    int64_t waited = worked() - since + clock_cost;
    thread.waited += waited;
    all_waiting += waited;
    thread.is_waiting = false;
}

static int64_t measure_clock(void)
{
    enum { READINGS = 10000 };
    int64_t start = worked();
    for (int i = 1; i < READINGS; i++)
        worked();
    return (worked() - start) / READINGS;
}

static Stage *stage_at(const void *address)
{
    for (size_t slot = hash_mix((uintptr_t)address, 0);; slot++) {
        Stage *stage = &stages[slot % MOST_STAGES];
        const void *found = NULL;
        if (stage->address == address ||
            atomic_compare_exchange_strong(&stage->address, &found, address) || found == address)
            return stage;
    }
}

static void release(Stage *stage, int64_t now)
{
    stage->total += now - stage->held_since;
    stage->held_since = 0;
}

/* NOLINTBEGIN(*reserved-identifier,cert-dcl*,*identifier-naming): the linker's names */
#define WRAP(function) __typeof__(function) __real_##function, __wrap_##function
WRAP(gate_enter);
WRAP(gate_await);
WRAP(gate_leave);
WRAP(pthread_mutex_lock);
WRAP(pthread_mutex_unlock);
WRAP(pipeline_begin);
WRAP(work_all);
WRAP(work_each);

void __wrap_pipeline_begin(Pipeline *pipeline, Builder *builder, Series *table)
{
    __real_pipeline_begin(pipeline, builder, table);
    first_gate = &pipeline->gates[GATE_ORDER];
}

void __wrap_gate_enter(Gate *gate, uint64_t number)
{
    Stage *stage = stage_at(gate);
    int64_t now = begin_wait();
    __real_gate_enter(gate, number);
    end_wait(now);
    if (stage->held_since)
        return;
    stage->kind = gate == first_gate ? FIRST_GATE : OTHER_GATE;
    stage->held_since = now;
    thread.gate = gate;
    if (++thread.gates_held == 2)
        thread.turn_since = now;
}

void __wrap_gate_await(Gate *gate, uint64_t number)
{
    int64_t now = begin_wait();
    __real_gate_await(gate, number);
    end_wait(now);
}

void __wrap_gate_leave(Gate *gate)
{
    int64_t now = begin_wait();
    release(stage_at(gate), now);
    if (thread.gates_held-- == 2)
        turns += now - thread.turn_since;
    __real_gate_leave(gate);
    end_wait(now);
}

int __wrap_pthread_mutex_lock(pthread_mutex_t *lock)
{
    if (thread.is_waiting)
        return __real_pthread_mutex_lock(lock);
    Stage *stage = stage_at(lock);
    int64_t now = begin_wait();
    int result = __real_pthread_mutex_lock(lock);
    end_wait(now);
    stage->kind = LOCK;
    stage->held_since = now;
    return result;
}

int __wrap_pthread_mutex_unlock(pthread_mutex_t *lock)
{
    if (thread.is_waiting)
        return __real_pthread_mutex_unlock(lock);
    int64_t now = begin_wait();
    release(stage_at(lock), now);
    int result = __real_pthread_mutex_unlock(lock);
    end_wait(now);
    return result;
}

typedef struct {
    WorkItem *run;
    void *context;
} Items;

/* An item that passes gates is a worker's whole share of the blocks, which others could take. */
static void time_item(void *context, size_t item, size_t worker)
{
    const Items *items = context;
    int64_t start = worked();
    thread.gate = NULL;
    items->run(items->context, item, worker);
    int64_t spent = thread.gate ? 0 : worked() - start, longest = longest_item;
    while (spent > longest && !atomic_compare_exchange_weak(&longest_item, &longest, spent))
        continue;
}

void __wrap_work_all(Work *work, size_t count, WorkItem *run, void *context)
{
    int64_t start = worked();
    __real_work_all(work, count, time_item, &(Items){run, context});
    in_crews += worked() - start;
}

void __wrap_work_each(Work *work, size_t count, WorkItem *run, void *context)
{
    int64_t start = worked();
    __real_work_each(work, count, time_item, &(Items){run, context});
    in_crews += worked() - start;
}
/* NOLINTEND(*reserved-identifier,cert-dcl*,*identifier-naming) */

static void print_times(int64_t total, int64_t serial)
{
    int64_t slowest[STAGE_KINDS] = {[TURN] = turns, [SERIAL] = serial, [ITEM] = longest_item};
    for (const Stage *stage = stages; stage < stages + MOST_STAGES; stage++)
        slowest[stage->kind] = MAX(slowest[stage->kind], stage->total);
    printf("all\t%.6f\n", (double)total / 1e9);
    for (StageKind kind = 0; kind < STAGE_KINDS; kind++)
        printf("%s\t%.6f\n", STAGE_NAMES[kind], (double)slowest[kind] / 1e9);
}

int main(int count, char **arguments)
{
    Work work = {.jobs = count > 2 ? strtoul(arguments[1], NULL, 10) : 0};
    if (work.jobs < 1 || work.jobs > MOST_JOBS) {
        fputs("usage: ordered JOBS PATH...\n", stderr);
        return 2;
    }
    Paths paths = {.at = (const char **)arguments + 2, .count = (size_t)count - 2};
    Error error;
    times_stages = work.jobs > 1;
    clock_cost = measure_clock();
    int64_t process_start = nanoseconds(CLOCK_PROCESS_CPUTIME_ID), start = worked();
    Trace *trace = load_trace(&paths, &(LoadOptions){0}, &work, &error);
    if (!trace) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    print_times(nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - process_start - all_waiting,
                worked() - start - in_crews);
    trace_free(trace);
    return 0;
}
