#include "analysis/waits.h"

#include "analysis/communicators.h"
#include "analysis/useful.h"
#include "base/sort.h"

typedef struct {
    size_t *near; /* by lane: where the last search ended */
    uint64_t violations;
    char apart[64];
} Searcher;

/* A lane's MPI calls, which may share their track with its other functions. */
typedef struct {
    const Track *track; /* NULL if it makes none */
    size_t *nearest;    /* in a deep track: by row, the innermost MPI call that is or holds it */
} Calls;

typedef struct {
    const Trace *trace;
    Calls *calls; /* by lane */
    Waits *waits;
    Work *work;
    TrackList sent;
    Searcher searchers[MOST_JOBS];
    WaitList found[MOST_JOBS];
} Matching;

typedef struct {
    Time entry, exit;
    Name name;
    Role role; /* ROLE_NONE if there is no call */
} Call;

static inline Call call_at(const Trace *trace, const Track *track, size_t row)
{
    Name name = state_name(track, row);
    Time entry = state_start(track, row);
    Role role = trace_role(trace, name);
    return (Call){entry, entry + series_get(&track->rows, row, STATE_SPAN), name,
                  role >= ROLE_MPI ? role : ROLE_NONE};
}

static inline size_t skip_functions(const Calls *calls, size_t row)
{
    return calls->nearest && row != NO_ROW ? calls->nearest[row] : row;
}

/* The call that began before the time and lasts at least until then. */
static inline Call call_reaching(const Trace *trace, const Calls *calls, size_t after, Time time)
{
    for (size_t row = skip_functions(calls, after ? after - 1 : NO_ROW); row != NO_ROW;
         row = skip_functions(calls, state_parent(calls->track, row))) {
        Call call = call_at(trace, calls->track, row);
        if (call.role && call.exit >= time)
            return call;
    }
    return (Call){time, time, NO_NAME, ROLE_NONE};
}

static inline bool sends(Role role)
{
    return role == ROLE_SEND || role == ROLE_EXCHANGE || role == ROLE_POST_SEND ||
           role == ROLE_START;
}

static inline bool receives(Role role)
{
    return role == ROLE_RECEIVE || role == ROLE_EXCHANGE || role == ROLE_POST_RECEIVE;
}

/* The call that starts a transfer at that time. Several may begin then, the first taking no time.
 */
static inline Call call_starting(const Trace *trace, const Calls *calls, size_t *near, Time time,
                                 bool (*fits)(Role))
{
    enum { MOST_AT_ONCE = 8 };
    const Track *track = calls->track;
    if (!track)
        return (Call){time, time, NO_NAME, ROLE_NONE};
    *near = series_find_near(&track->rows, time, *near);
    for (size_t row = *near;
         row < MIN(track->rows.count, *near + MOST_AT_ONCE) && state_start(track, row) == time;
         row++)
        if (fits(trace_role(trace, state_name(track, row))))
            return call_at(trace, track, row);
    Call around = call_reaching(trace, calls, *near, time);
    return fits(around.role) ? around : (Call){time, time, NO_NAME, ROLE_NONE};
}

/* The trace does not say which call completes a posted send. It is taken to be among the first
 * waiting calls after it; this is the one of those that is under way at the time. */
static Call call_completing(const Trace *trace, const Track *track, size_t row, Time time)
{
    enum { MOST_ROWS = 64 };
    bool waited = false;
    for (size_t end = MIN(row + MOST_ROWS, track->rows.count); row < end; row++) {
        Call call = call_at(trace, track, row);
        if (call.entry >= time || (waited && call.role && call.role != ROLE_WAIT))
            break;
        if (call.role == ROLE_WAIT && call.exit > time)
            return call;
        waited |= call.role == ROLE_WAIT;
    }
    return (Call){time, time, NO_NAME, ROLE_NONE};
}

/* The receiver waits if it blocks before the send begins, and the sender waits if it blocks until
 * the receive is posted. */
static inline void match_message(Matching *matching, size_t worker, const Track *track, size_t row)
{
    const Trace *trace = matching->trace;
    const Series *rows = &track->rows;
    Searcher *searcher = &matching->searchers[worker];
    LaneId sender = track->lane, receiver = (LaneId)series_get(rows, row, MESSAGE_TO);
    const Calls *calls = &matching->calls[receiver];
    Time sent = series_get(rows, row, MESSAGE_SEND),
         arrived = sent + series_get(rows, row, MESSAGE_SPAN);
    searcher->violations += arrived < sent;
    if (!calls->track || sender == receiver)
        return;
    Call send = call_starting(trace, &matching->calls[sender], &searcher->near[sender],
                              sent + series_get(rows, row, MESSAGE_ASKED_SEND), sends);
    size_t *near = &searcher->near[receiver];
    *near = series_find_near(&calls->track->rows, arrived, *near);
    Call receive = call_reaching(trace, calls, *near, arrived);
    bool blocks = receive.role == ROLE_RECEIVE || receive.role == ROLE_EXCHANGE;
    if ((blocks || receive.role == ROLE_WAIT) && send.entry > receive.entry)
        *PUSH(matching->found[worker]) = (Wait){
            receive.entry,   MIN(send.entry, receive.exit), receiver, sender, receive.name, -1,
            WAIT_LATE_SENDER};
    if (!send.role)
        return;
    Time posted = receive.entry;
    if (series_get(rows, row, MESSAGE_FLAGS) & HAS_LOGICAL && !blocks)
        posted = call_starting(trace, calls, near,
                               arrived + series_get(rows, row, MESSAGE_ASKED_RECEIVE), receives)
                     .entry;
    else if (!blocks)
        return;
    if (send.role == ROLE_POST_SEND || send.role == ROLE_START)
        send =
            call_completing(trace, matching->waits->calls[sender], searcher->near[sender], posted);
    if (posted > send.entry && posted < send.exit)
        *PUSH(matching->found[worker]) =
            (Wait){send.entry, posted, sender, receiver, send.name, -1, WAIT_LATE_RECEIVER};
}

HOT static void match_messages(void *context, size_t item, size_t worker)
{
    Matching *matching = context;
    const Track *track = matching->sent.at[item];
    if (!matching->searchers[worker].near)
        matching->searchers[worker].near = NEW(size_t, matching->trace->lanes.count);
    for (size_t row = 0; row < track->rows.count && !work_stopped(matching->work); row++)
        match_message(matching, worker, track, row);
}

static bool outweighs(const Wait *a, const Wait *b)
{
    if (a->until != b->until)
        return a->until > b->until;
    return a->kind != b->kind ? a->kind < b->kind : a->cause < b->cause;
}

/* Puts a lane's waits in time order. A call that waited for several others keeps its longest wait,
 * and a wait that begins inside another is dropped, so that none overlap. */
static void keep_longest(void *context, size_t lane, size_t worker)
{
    (void)worker;
    const Matching *matching = context;
    WaitList *list = &matching->waits->of_lane[lane], kept = {0};
    if (!list->count)
        return;
    Keyed *order = NEW_RAW(Keyed, list->count);
    for (size_t i = 0; i < list->count; i++)
        order[i] = (Keyed){list->at[i].from, i};
    sort_keyed_until_stopped(order, list->count, matching->work);
    RESERVE(kept, list->count);
    for (size_t i = 0; i < list->count && !work_stopped(matching->work); i++) {
        const Wait *wait = &list->at[order[i].item];
        if (kept.count && wait->from == LAST(kept).from && outweighs(wait, &LAST(kept)))
            LAST(kept) = *wait;
        else if (!kept.count || wait->from >= LAST(kept).until)
            *PUSH(kept) = *wait;
    }
    free(order);
    free(list->at);
    *list = kept;
}

/* For each row, the innermost MPI call that is it or holds it. Without this, each message would
 * climb through the whole of a deep stack. */
static size_t *find_nearest_calls(const Trace *trace, const Track *track, Work *work)
{
    size_t *nearest = NEW_RAW(size_t, track->rows.count);
    for (size_t row = 0; row < track->rows.count && !work_stopped(work); row++) {
        size_t parent = state_parent(track, row);
        nearest[row] = trace_role(trace, state_name(track, row)) >= ROLE_MPI ? row
                       : parent == NO_ROW                                    ? NO_ROW
                                                                             : nearest[parent];
    }
    return nearest;
}

static void find_calls(void *context, size_t lane, size_t worker)
{
    enum { SHALLOW = 32 };
    (void)worker;
    const Matching *matching = context;
    const Track *track = matching->waits->calls[lane] = mpi_track(matching->trace, (LaneId)lane);
    matching->calls[lane].track = track;
    if (track && track->depths > SHALLOW)
        matching->calls[lane].nearest = find_nearest_calls(matching->trace, track, matching->work);
}

static void free_waits(Waits *waits)
{
    for (size_t lane = 0; lane < waits->lanes; lane++)
        free(waits->of_lane[lane].at);
    free(waits->of_lane);
    free((void *)waits->calls);
    free(waits);
}

/* Whether the call under way at an edge of a part may have waited for something beyond that edge.
 * A receive at the start has not, since a cut keeps the messages that arrive in it. */
static bool is_in_doubt(const Trace *trace, const Calls *calls, Time edge, bool start)
{
    size_t after = series_find(&calls->track->rows, start ? edge + 1 : edge);
    Role role = call_reaching(trace, calls, after, start ? edge + 1 : edge).role;
    return role == ROLE_SEND || role == ROLE_EXCHANGE || role == ROLE_WAIT ||
           (role == ROLE_RECEIVE && !start);
}

static uint64_t count_at_edges(const Matching *matching)
{
    const Trace *trace = matching->trace;
    const Coverage *coverage = &trace->coverage;
    uint64_t count = 0;
    for (const Calls *calls = matching->calls; calls < matching->calls + trace->lanes.count;
         calls++) {
        if (calls->track && coverage->cut_before)
            count += is_in_doubt(trace, calls, coverage->window.from, true);
        if (calls->track && coverage->cut_after)
            count += is_in_doubt(trace, calls, coverage->window.to, false);
    }
    return count;
}

static void match_collectives(Matching *matching)
{
    Waits *waits = matching->waits;
    CollectiveNotes notes =
        communicators_find_waits(matching->trace, waits->calls, matching->work, matching->found);
    waits->violations += notes.violations;
    waits->unplaced = notes.unplaced;
    waits->assumed_all = notes.assumed_all;
    waits->inferred_roots = notes.inferred_roots;
}

static Waits *find_waits(const Trace *trace, Work *work)
{
    Waits *waits = NEW(Waits, 1);
    *waits = (Waits){trace->lanes.count, NEW(WaitList, trace->lanes.count),
                     NEW(Track *, trace->lanes.count)};
    Matching *matching = NEW(Matching, 1);
    *matching = (Matching){trace, NEW(Calls, trace->lanes.count), waits, work};
    work_each(work, trace->lanes.count, find_calls, matching);
    EACH (lane, trace->lanes)
        EACH (entry, lane->sent)
            if (!trace_type(trace, entry->type)->only_by_name)
                *PUSH(matching->sent) = entry->track;
    work_each(work, matching->sent.count, match_messages, matching);
    match_collectives(matching);
    waits->at_edges = work_stopped(work) ? 0 : count_at_edges(matching);
    for (size_t worker = 0; worker < work->jobs; worker++) {
        EACH (wait, matching->found[worker])
            if (!work_stopped(work))
                *PUSH(waits->of_lane[wait->lane]) = *wait;
        waits->violations += matching->searchers[worker].violations;
        free(matching->found[worker].at);
        free(matching->searchers[worker].near);
    }
    work_each(work, waits->lanes, keep_longest, matching);
    free((void *)matching->sent.at);
    for (size_t lane = 0; lane < waits->lanes; lane++)
        free(matching->calls[lane].nearest);
    free(matching->calls);
    free(matching);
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
    if (!can_tell(trace, error) || !mpi_prepare(trace, work, error))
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
        if (waits->calls[lane])
            return waits;
    if (waits)
        error_set(error, ERROR_UNAVAILABLE, "the trace has no MPI calls");
    return NULL;
}
