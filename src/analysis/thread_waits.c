#include "analysis/thread_waits.h"

#include "analysis/team.h"
#include "base/sort.h"

typedef struct {
    WaitSearch *search;
    Teams teams;
    ThreadEventIndex index;
} Threading;

static void read_lane(void *context, size_t lane, size_t worker)
{
    Threading *threading = context;
    WaitSearch *search = threading->search;
    ThreadLog *log = &threading->teams.logs[lane];
    *log = thread_log_of(search->trace, &threading->index, (LaneId)lane, search->work);
    EACH (pause, log->other_pauses)
        found_add(&search->found[worker],
                  wait_untraced((LaneId)lane, threading->teams.names.other, pause->from,
                                pause->until, UNTRACED_THREADS));
}

/* A thread waits for a lock until the thread that had it just before lets it go. */
static void find_lock_waits(const Teams *teams, const Process *process, Found *found)
{
    Work *work = teams->search->work;
    ARRAY(Keyed) order = {0};
    for (size_t i = 0; i < process->count; i++)
        EACH (hold, teams->logs[process->lanes[i]].holds)
            *PUSH(order) = (Keyed){hold->taken, i};
    sort_keyed_until_stopped(order.at, order.count, work);
    size_t *taken = NEW(size_t, process->count);
    ARRAY(const Hold *) holders = {0};
    Dict places = {0}; /* one more than a lock's place among those */
    for (size_t i = 0; i < order.count && !work_stopped(work); i++) {
        size_t thread = order.at[i].item;
        const Hold *hold = &teams->logs[process->lanes[thread]].holds.at[taken[thread]++];
        uint64_t *place = dict_put(&places, 0, KEY(hold->lock));
        if (!*place) {
            *PUSH(holders) = hold;
            *place = holders.count;
        }
        const Hold *before = holders.at[*place - 1];
        if (before->lane != hold->lane)
            found_add(found, (Wait){hold->asked, MIN(before->released, hold->taken), hold->lane,
                                    before->lane, teams->names.lock, -1, WAIT_LOCK});
        holders.at[*place - 1] = hold;
    }
    dict_free(&places);
    free((void *)holders.at);
    free(taken);
    free(order.at);
}

static void match_process(void *context, size_t item, size_t worker)
{
    Threading *threading = context;
    WaitSearch *search = threading->search;
    const Process *process = &search->processes.at[item];
    if (process->count == 1)
        return;
    team_find_waits(&threading->teams, process, &search->found[worker]);
    find_lock_waits(&threading->teams, process, &search->found[worker]);
}

static ThreadWaitNames add_names(const Trace *trace)
{
    return (ThreadWaitNames){.barrier = trace_cache_name(trace, TEXT("OpenMP barrier"), ROLE_NONE),
                             .region_end =
                                 trace_cache_name(trace, TEXT("OpenMP region end"), ROLE_NONE),
                             .lock = trace_cache_name(trace, TEXT("OpenMP lock"), ROLE_NONE),
                             .other = trace_cache_name(trace, TEXT("OpenMP wait"), ROLE_NONE)};
}

void thread_waits_find(WaitSearch *search, WaitList *before_forks, bool *in_team)
{
    const Trace *trace = search->trace;
    if (!trace->thread_events.count)
        return;
    ThreadLog *logs = NEW(ThreadLog, trace->lanes.count);
    Threading threading = {
        search, {search, add_names(trace), logs, before_forks}, thread_log_index(trace)};
    work_each(search->work, trace->lanes.count, read_lane, &threading);
    work_each(search->work, search->processes.count, match_process, &threading);
    for (size_t lane = 0; lane < trace->lanes.count; lane++) {
        const ThreadLog *log = &logs[lane];
        in_team[lane] = log->shares.count || log->pauses.count || log->holds.count;
        thread_log_free(&logs[lane]);
    }
    free(logs);
    thread_log_free_index(&threading.index);
}
