#include "analysis/waits.h"

#include "analysis/call_waits.h"
#include "analysis/communicators.h"
#include "analysis/message_waits.h"
#include "analysis/polling.h"
#include "analysis/thread_waits.h"
#include "analysis/useful.h"
#include "base/sort.h"

typedef struct {
    WaitSearch search;
    Waits *waits;
    Requests *requests; /* by lane */
} Sorting;

static void open_lane(void *context, size_t lane, size_t worker)
{
    (void)worker;
    Sorting *sorting = context;
    WaitSearch *search = &sorting->search;
    sorting->waits->calls[lane] = mpi_track(search->trace, (LaneId)lane);
    call_track_open(&search->calls[lane], search->trace, sorting->waits->calls[lane], search->work);
}

/* Empties the worker's lists into those of the lanes. */
static void hand_out(Sorting *sorting, Found *found)
{
    Waits *waits = sorting->waits;
    Work *work = sorting->search.work;
    for (size_t i = 0; i < found->waits.count && !work_stopped(work); i++) {
        const Wait *wait = &found->waits.at[i];
        WaitList *list = &(wait->untraced ? waits->untraced : waits->of_lane)[wait->lane];
        *PUSH(*list) = *wait;
    }
    for (size_t i = 0; i < found->requests.count && !work_stopped(work); i++)
        *PUSH(sorting->requests[found->requests.at[i].lane]) = found->requests.at[i];
    free(found->waits.at);
    free(found->requests.at);
}

static void order_requests(Requests *requests, Work *work)
{
    Keyed *order = NEW_RAW(Keyed, requests->count);
    Request *sorted = NEW_RAW(Request, requests->count);
    for (size_t i = 0; i < requests->count; i++)
        order[i] = (Keyed){requests->at[i].ready, i};
    sort_keyed_until_stopped(order, requests->count, work);
    requests->count = work_stopped(work) ? 0 : requests->count;
    for (size_t i = 0; i < requests->count; i++)
        sorted[i] = requests->at[order[i].item];
    free(order);
    free(requests->at);
    *requests = (Requests){sorted, requests->count, requests->count};
}

static void finish_lane(void *context, size_t lane, size_t worker)
{
    (void)worker;
    Sorting *sorting = context;
    const WaitSearch *search = &sorting->search;
    Waits *waits = sorting->waits;
    Requests *requests = &sorting->requests[lane];
    if (search->calls[lane].track) {
        Found found = {0};
        if (requests->count)
            order_requests(requests, search->work);
        call_waits_find(search, (LaneId)lane, requests, &found);
        polling_find_waits(search, (LaneId)lane, requests, &found);
        hand_out(sorting, &found);
    }
    waits_keep_longest(&waits->of_lane[lane], search->work);
    waits_keep_longest(&waits->untraced[lane], search->work);
    waits_subtract(&waits->untraced[lane], &waits->of_lane[lane]);
}

static void free_waits(Waits *waits)
{
    WaitList *all[] = {waits->of_lane, waits->untraced, waits->before_forks};
    for (size_t i = 0; i < COUNT(all); i++) {
        for (size_t lane = 0; lane < waits->lanes; lane++)
            free(all[i][lane].at);
        free(all[i]);
    }
    free((void *)waits->calls);
    free(waits->in_team);
    free(waits);
}

static void search_all(Sorting *sorting)
{
    WaitSearch *search = &sorting->search;
    Waits *waits = sorting->waits;
    work_each(search->work, waits->lanes, open_lane, sorting);
    message_waits_find(search);
    communicators_find_waits(search);
    thread_waits_find(search, waits->before_forks, waits->in_team);
    for (Found *found = search->found; found < search->found + search->work->jobs; found++) {
        waits->violations += found->violations;
        waits->assumed_all |= found->assumed_all;
        waits->inferred_roots |= found->inferred_roots;
        hand_out(sorting, found);
    }
    work_each(search->work, waits->lanes, finish_lane, sorting);
}

static Waits *find_waits(const Trace *trace, Work *work)
{
    size_t lanes = trace->lanes.count;
    Waits *waits = NEW(Waits, 1);
    *waits = (Waits){.lanes = lanes,
                     .of_lane = NEW(WaitList, lanes),
                     .untraced = NEW(WaitList, lanes),
                     .before_forks = NEW(WaitList, lanes),
                     .calls = NEW(Track *, lanes),
                     .in_team = NEW(bool, lanes)};
    Sorting sorting = {.search = {trace, work, NEW(CallTrack, lanes), processes_of(trace)},
                       .waits = waits,
                       .requests = NEW(Requests, lanes)};
    search_all(&sorting);
    for (size_t lane = 0; lane < lanes; lane++) {
        call_track_free(&sorting.search.calls[lane]);
        free(sorting.requests[lane].at);
    }
    processes_free(&sorting.search.processes);
    free(sorting.search.calls);
    free(sorting.requests);
    return waits;
}

static bool can_tell(const Trace *trace, Error *error)
{
    if (trace->separate_clocks)
        return FAIL(error, ERROR_UNAVAILABLE,
                    "each process has its own clock, so who waited for whom cannot be told");
    if (trace->calls_summed)
        return FAIL(error, ERROR_UNAVAILABLE,
                    "burst mode records only the sum of MPI calls; record in detail mode");
    if (trace->trimmed)
        return FAIL(error, ERROR_UNAVAILABLE,
                    "waiting is worked out from all ranks and the whole run, and --only has "
                    "dropped some of that");
    if (trace->coverage.one_type)
        return FAIL(
            error, ERROR_UNAVAILABLE,
            "waiting is worked out from calls and messages, and this cut has one type only");
    return useful_can_tell(trace, error);
}

const Waits *waits_of(const Trace *trace, Work *work, Error *error)
{
    if (!can_tell(trace, error) || !mpi_prepare(trace, work, error) ||
        !polling_prepare(trace, work, error))
        return NULL;
    Cache *cache = trace->cache;
    Waits *waits = cache->waits ? cache->waits : find_waits(trace, work);
    if (!cache->waits && !work_finished(work, error)) {
        free_waits(waits);
        waits = NULL;
    }
    cache->waits = waits;
    cache->free_waits = free_waits;
    for (size_t lane = 0; waits && lane < waits->lanes; lane++)
        if (waits->calls[lane] || waits->in_team[lane])
            return waits;
    if (waits)
        error_set(error, ERROR_UNAVAILABLE, "the trace has no MPI calls");
    return NULL;
}
