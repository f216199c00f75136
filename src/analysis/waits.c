#include "analysis/waits.h"

#include "analysis/call_waits.h"
#include "analysis/communicators.h"
#include "analysis/message_waits.h"
#include "analysis/polling.h"
#include "analysis/thread_waits.h"
#include "analysis/useful.h"
#include "base/sort.h"
#include "base/stream.h"

typedef struct {
    WaitSearch search;
    Waits *waits;       /* its lists are the search's own until they are kept */
    Requests *requests; /* by lane */
} Sorting;

static void open_lane(void *context, size_t lane, size_t worker)
{
    (void)worker;
    Sorting *sorting = context;
    WaitSearch *search = &sorting->search;
    call_track_open(&search->calls[lane], search->trace, sorting->waits->calls[lane], search->work);
}

/* Every share of the lanes goes through all that was found, so more of them would not pay. */
static size_t count_shares(const Work *work)
{
    enum { MOST_SHARES = 8 };
    return MIN(work->jobs, MOST_SHARES);
}

/* Copies from the workers' lists into those of one share of the lanes. */
static void hand_out(void *context, size_t share, size_t worker)
{
    (void)worker;
    const Sorting *sorting = context;
    Waits *waits = sorting->waits;
    Work *work = sorting->search.work;
    size_t first = waits->lanes * share / count_shares(work),
           lanes = waits->lanes * (share + 1) / count_shares(work) - first;
    for (size_t job = 0; job < work->jobs; job++) {
        const Found *found = &sorting->search.found[job];
        for (size_t i = 0; i < found->waits.count && !work_stopped(work); i++) {
            const Wait *wait = &found->waits.at[i];
            if (wait->lane - first < lanes)
                *PUSH((wait->untraced ? waits->untraced : waits->of_lane)[wait->lane]) = *wait;
        }
        for (size_t i = 0; i < found->requests.count && !work_stopped(work); i++)
            if (found->requests.at[i].lane - first < lanes)
                *PUSH(sorting->requests[found->requests.at[i].lane]) = found->requests.at[i];
    }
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
    Sorting *sorting = context;
    WaitSearch *search = &sorting->search;
    Waits *waits = sorting->waits;
    Requests *requests = &sorting->requests[lane];
    Found *found = &search->found[worker];
    found->waits.count = 0;
    if (search->calls[lane].track) {
        if (requests->count)
            order_requests(requests, search->work);
        call_waits_find(search, (LaneId)lane, requests, found);
        polling_find_waits(search, (LaneId)lane, requests, found);
    }
    waits_keep_longest(&waits->of_lane[lane], &found->waits, false, search->work);
    waits_keep_longest(&waits->untraced[lane], &found->waits, true, search->work);
    waits_subtract(&waits->untraced[lane], &waits->of_lane[lane]);
}

static void search_all(Sorting *sorting)
{
    WaitSearch *search = &sorting->search;
    Waits *waits = sorting->waits;
    work_each(search->work, waits->lanes, open_lane, sorting);
    message_waits_find(search);
    communicators_find_waits(search);
    thread_waits_find(search, waits->before_forks, waits->in_team);
    work_all(search->work, count_shares(search->work), hand_out, sorting);
    for (Found *found = search->found; found < search->found + search->work->jobs; found++) {
        waits->violations += found->violations;
        waits->assumed_all |= found->assumed_all;
        waits->inferred_roots |= found->inferred_roots;
        free(found->waits.at);
        free(found->requests.at);
        *found = (Found){0};
    }
    work_each(search->work, waits->lanes, finish_lane, sorting);
    for (size_t worker = 0; worker < search->work->jobs; worker++)
        free(search->found[worker].waits.at);
}

enum { LIST_KINDS = 3 };

/* The lists are counted through by lane, and then by kind. */
static WaitList *list_at(const Waits *waits, size_t number)
{
    WaitList *const kinds[LIST_KINDS] = {waits->of_lane, waits->untraced, waits->before_forks};
    return &kinds[number % LIST_KINDS][number / LIST_KINDS];
}

static MemoKey list_key(size_t number)
{
    return (MemoKey){"list of waits", .number = number};
}

static const MemoKey REMARKS = {"remarks on waits"};

static void pass_remarks(Stream *stream, Waits *waits)
{
    STREAM(stream, waits->violations);
    STREAM(stream, waits->assumed_all);
    STREAM(stream, waits->inferred_roots);
    stream_bytes(stream, waits->in_team, waits->lanes * sizeof *waits->in_team);
}

static void *get_zeros(Arena *arena, size_t size)
{
    return memset(arena_get(arena, size), 0, size);
}

static Waits *empty_waits(const Trace *trace, Arena *arena)
{
    size_t lanes = trace->lanes.count;
    Waits *waits = arena_get(arena, sizeof *waits);
    *waits = (Waits){.lanes = lanes,
                     .of_lane = get_zeros(arena, lanes * sizeof(WaitList)),
                     .untraced = get_zeros(arena, lanes * sizeof(WaitList)),
                     .before_forks = get_zeros(arena, lanes * sizeof(WaitList)),
                     .calls = arena_get(arena, lanes * sizeof(Track *)),
                     .in_team = get_zeros(arena, lanes * sizeof(bool))};
    for (LaneId lane = 0; lane < lanes; lane++)
        waits->calls[lane] = mpi_track(trace, lane);
    return waits;
}

/* Hands the lists over to the memos, or frees them after a stop. */
static void keep_waits(Memos *memos, Waits *waits, bool whole)
{
    for (size_t number = 0; number < LIST_KINDS * waits->lanes; number++) {
        const WaitList *list = list_at(waits, number);
        if (whole && list->count)
            memos_keep(memos, list_key(number), list->at, list->count * sizeof(Wait));
        else
            free(list->at);
    }
    if (!whole)
        return;
    Buffer remarks = {0};
    pass_remarks(&(Stream){&remarks}, waits);
    memos_keep(memos, REMARKS, remarks.at, remarks.count);
}

static void find_waits(const Trace *trace, Work *work)
{
    size_t lanes = trace->lanes.count;
    Arena arena = {0};
    Sorting sorting = {.search = {trace, work, NEW(CallTrack, lanes), processes_of(trace)},
                       .waits = empty_waits(trace, &arena),
                       .requests = NEW(Requests, lanes)};
    search_all(&sorting);
    keep_waits(&trace->cache->memos, sorting.waits, !work_stopped(work));
    for (size_t lane = 0; lane < lanes; lane++) {
        call_track_free(&sorting.search.calls[lane]);
        free(sorting.requests[lane].at);
    }
    processes_free(&sorting.search.processes);
    free(sorting.search.calls);
    free(sorting.requests);
    arena_free(&arena);
}

const Waits *waits_known(const Trace *trace)
{
    Cache *cache = trace->cache;
    Text remarks = memos_find(&cache->memos, REMARKS);
    if (cache->waits || !remarks.at)
        return cache->waits;
    Waits *waits = empty_waits(trace, &cache->arena);
    pass_remarks(&(Stream){.input = remarks}, waits);
    for (size_t number = 0; number < LIST_KINDS * waits->lanes; number++) {
        Text list = memos_find(&cache->memos, list_key(number));
        *list_at(waits, number) = (WaitList){(void *)list.at, list.size / sizeof(Wait)};
    }
    return cache->waits = waits;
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
    if (!waits_known(trace)) {
        find_waits(trace, work);
        if (!work_finished(work, error))
            return NULL;
    }
    const Waits *waits = waits_known(trace);
    for (size_t lane = 0; lane < waits->lanes; lane++)
        if (waits->calls[lane] || waits->in_team[lane])
            return waits;
    error_set(error, ERROR_UNAVAILABLE, "the trace has no MPI calls");
    return NULL;
}
