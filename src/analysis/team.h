/* Lines up the threads of one rank in each parallel region, and finds who waited at its barriers.
 */
#pragma once

#include "analysis/thread_log.h"
#include "analysis/wait_search.h"

/* What the waits between threads are called. */
typedef struct {
    Name barrier, region_end, lock, other;
} ThreadWaitNames;

typedef struct {
    const WaitSearch *search;
    ThreadWaitNames names;
    ThreadLog *logs;        /* by lane */
    WaitList *before_forks; /* by lane; see Waits */
} Teams;

void team_find_waits(const Teams *teams, const Process *process, Found *found);
