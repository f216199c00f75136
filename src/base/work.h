/* Threads, and the progress of a long piece of work that another thread may watch or stop. */
#pragma once

#include "base/error.h"

#include <stdatomic.h>

enum { MOST_JOBS = 64 };

typedef struct {
    size_t jobs;
    atomic_bool stop;
    _Atomic uint64_t done, total; /* in any unit; a total of 0 is unknown */
} Work;

/* `worker` is below `jobs`, and no two calls with the same one run at once. */
typedef void WorkItem(void *context, size_t item, size_t worker);

/* Runs every item, even after a stop. Items are begun in order. */
void work_all(Work *work, size_t count, WorkItem *run, void *context);
/* Runs items until a stop, and reports them as progress. */
void work_each(Work *work, size_t count, WorkItem *run, void *context);
/* Runs on a thread that nobody waits for. It is for giving back gigabytes after a stop, which takes
 * longer than the user should wait. */
void work_in_background(void *(*run)(void *context), void *context);
void work_begin(Work *work, uint64_t total);

static inline bool work_stopped(Work *work)
{
    return atomic_load_explicit(&work->stop, memory_order_relaxed);
}

/* For a loop over rows, which calls this with the number of each. Now and then it counts them as
 * done, and returns false if the work was stopped. */
static inline bool work_step(Work *work, size_t row)
{
    enum { STRIDE = 4096 };
    if (!RARELY(row % STRIDE == STRIDE - 1))
        return true;
    work->done += STRIDE;
    return !work_stopped(work);
}

/* Fails if the work was stopped, so that its results are incomplete. */
USE_RESULT bool work_finished(Work *work, Error *error);
/* Monotonic. */
double work_seconds(void);
