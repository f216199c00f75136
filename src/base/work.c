#include "base/work.h"

#include "base/spill.h"

#include <pthread.h>
#include <time.h>

typedef struct {
    Work *work;
    WorkItem *run;
    void *context;
    size_t count, stride;
    bool stoppable;
    atomic_size_t next, workers;
} Crew;

static void *serve(void *argument)
{
    Crew *crew = argument;
    size_t worker = crew->workers++;
    for (;;) {
        size_t first = atomic_fetch_add(&crew->next, crew->stride);
        if (first >= crew->count)
            return NULL;
        spill_trim();
        size_t last = MIN(first + crew->stride, crew->count);
        for (size_t item = first; item < last; item++) {
            if (crew->stoppable && work_stopped(crew->work))
                return NULL;
            crew->run(crew->context, item, worker);
        }
        if (crew->stoppable)
            crew->work->done += last - first;
    }
}

static void run_crew(Crew *crew)
{
    enum { STACK_BYTES = 1 << 20 };
    pthread_t threads[MOST_JOBS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    size_t wanted = MIN(crew->work->jobs, crew->count), started = 0;
    crew->stride = 1 + crew->count / (crew->work->jobs * 256);
    /* A thread that cannot start only leaves more for the others. */
    while (started + 1 < wanted && pthread_create(&threads[started], &attributes, serve, crew) == 0)
        started++;
    serve(crew);
    while (started)
        pthread_join(threads[--started], NULL);
    pthread_attr_destroy(&attributes);
}

void work_all(Work *work, size_t count, WorkItem *run, void *context)
{
    run_crew(&(Crew){.work = work, .run = run, .context = context, .count = count});
}

void work_each(Work *work, size_t count, WorkItem *run, void *context)
{
    work_begin(work, count);
    run_crew(
        &(Crew){.work = work, .run = run, .context = context, .count = count, .stoppable = true});
}

void work_in_background(void *(*run)(void *context), void *context)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, context) == 0)
        pthread_detach(thread);
    else
        run(context);
}

void work_begin(Work *work, uint64_t total)
{
    work->done = 0;
    work->total = total;
}

bool work_finished(Work *work, Error *error)
{
    return !work_stopped(work) || FAIL(error, ERROR_STOPPED, "stopped");
}

double work_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
