#include "analysis/polling.h"

#include "trace/derive.h"
#include "trace/events.h"

/* One test, or the time of many that the tracer has only summed up. */
typedef struct {
    Time from, until;
    Name name; /* NO_NAME for a sum, until the test that reports it comes */
    bool summed;
} Poll;

typedef struct {
    const Trace *trace;
    LaneId lane;
    const Requests *requests;
    Found *found;
    const Track *activity; /* has the sums; NULL if there are none */
    size_t next_row;       /* of that */
    ARRAY(Poll) run;       /* since the lane last did anything else in MPI */
    Time last_end;         /* of the previous run */
} Polling;

/* A sum is placed as late as can be, but its first test may have come right after the lane's
 * previous event: the tracer marks that test. */
static Time earliest_start(const Polling *polling, const Poll *poll)
{
    const Track *events =
        poll->summed ? events_track(polling->trace, polling->lane, NO_TYPE) : NULL;
    size_t row = events ? series_find(&events->rows, poll->until) : 0;
    Time previous = row ? series_get(&events->rows, row - 1, EVENT_TIME) : poll->from;
    return MIN(poll->from, MAX(previous, polling->last_end));
}

/* `next` is the call that ends the run, and `has_room` whether it may be for more than its receive.
 */
static const Request *last_awaited(const Polling *polling, const Call *next, Time since,
                                   bool has_room)
{
    Time end = LAST(polling->run).until;
    /* Tests that are recorded one by one may all have failed, and a wait then takes over. */
    bool goes_on = next->role == ROLE_WAIT && !polling->run.at[0].summed;
    const Request *last = NULL;
    EACH_READY(request, polling->requests, since, goes_on ? next->exit : end)
    {
        bool probed = request->kind == WAIT_LATE_SENDER && request->posted >= next->entry &&
                      request->posted <= next->exit;
        if (request->completed == NOT_RECORDED ? has_room && request->posted <= end
                                               : probed || request_ends_in(request, next))
            last = request_later(last, request);
    }
    return last;
}

static void charge(Polling *polling, const Request *awaited, Time since)
{
    Poll *first = polling->run.at;
    /* The tests of a sum failed, so they belong before the request was ready. */
    if (first->summed && first->until > awaited->ready)
        first->from = MAX(since, first->from - (first->until - awaited->ready));
    WaitList *waits = &polling->found->waits;
    size_t before = waits->count;
    EACH (poll, polling->run) {
        Wait wait = request_wait(awaited, poll->name, poll->from, poll->until);
        if (waits->count > before && LAST(*waits).until == wait.from && wait.from < wait.until)
            LAST(*waits).until = wait.until;
        else
            found_add(polling->found, wait);
    }
}

/* A program may sleep between its tests, or work. */
static void doubt_pauses(Polling *polling, const Request *awaited, Time since)
{
    EACH (poll, polling->run) {
        Wait pause = request_wait(awaited, poll->name, since, poll->from);
        pause.untraced = UNTRACED_BETWEEN_TESTS;
        found_add(polling->found, pause);
        since = poll->until;
    }
}

static void give_up(Polling *polling)
{
    EACH (poll, polling->run)
        found_add(polling->found, wait_untraced(polling->lane, poll->name, poll->from, poll->until,
                                                UNTRACED_POLLING));
}

static void end_run(Polling *polling, const Call *next, unsigned marks)
{
    if (!polling->run.count)
        return;
    bool receives = marks & (CALL_RECEIVES | CALL_POSTS),
         is_full = receives && next->role == ROLE_TEST &&
                   trace_has_trait(polling->trace, next->name, TRAIT_SINGLE);
    Time since = earliest_start(polling, polling->run.at);
    const Request *awaited = last_awaited(polling, next, since, !is_full);
    bool is_one_test = polling->run.count == 1 && !polling->run.at[0].summed;
    if (awaited) {
        charge(polling, awaited, since);
        doubt_pauses(polling, awaited, since);
    } else if (!receives && !is_one_test) {
        give_up(polling);
    }
    polling->last_end = LAST(polling->run).until;
    polling->run.count = 0;
}

static bool is_reported(const Polling *polling)
{
    return polling->run.count && LAST(polling->run).name;
}

/* Where failed tests are summed up, one that is recorded has succeeded. So its run is over. */
static void end_reported_run(Polling *polling)
{
    Call none = call_none(INT64_MAX);
    if (is_reported(polling))
        end_run(polling, &none, 0);
}

/* Takes in the sums that begin before the time. */
static void add_sums(Polling *polling, Time time)
{
    const Track *track = polling->activity;
    for (; track && polling->next_row < track->rows.count &&
           state_start(track, polling->next_row) < time;
         polling->next_row++) {
        if (trace_role(polling->trace, state_name(track, polling->next_row)) != ROLE_POLLING)
            continue;
        Poll poll = {state_start(track, polling->next_row), state_end(track, polling->next_row),
                     NO_NAME, true};
        end_reported_run(polling);
        if (polling->run.count && LAST(polling->run).until == poll.from)
            LAST(polling->run).until = poll.until;
        else
            *PUSH(polling->run) = poll;
    }
}

static void name_sums(Polling *polling, Name name)
{
    for (size_t i = polling->run.count; i-- && !polling->run.at[i].name;)
        polling->run.at[i].name = name;
}

static void add_test(Polling *polling, const Call *test, unsigned marks)
{
    if (polling->activity)
        end_reported_run(polling);
    /* A test that succeeds at once has not waited. */
    if (!polling->run.count && (polling->activity || marks & CALL_RECEIVES))
        return;
    name_sums(polling, test->name);
    *PUSH(polling->run) = (Poll){test->entry, test->exit, test->name, false};
    if (marks & CALL_RECEIVES)
        end_run(polling, test, marks);
}

static bool has_sums(const Trace *trace)
{
    EACH (hidden, trace->activity.hidden)
        if (trace_role(trace, hidden->name) == ROLE_POLLING)
            return true;
    return false;
}

bool polling_prepare(const Trace *trace, Work *work, Error *error)
{
    return derive_tracks(trace, &trace->activity.type, has_sums(trace), work, error);
}

/* A conversion has written the sums out as states. */
static const Track *find_sums(const Trace *trace, LaneId lane, const Type *calls)
{
    bool written = calls->sums_tests && trace->activity.type &&
                   trace_type(trace, trace->activity.type)->origin == ORIGIN_RECORDED;
    return written || has_sums(trace) ? trace_track(trace, lane, trace->activity.type) : NULL;
}

void polling_find_waits(const WaitSearch *search, LaneId lane, const Requests *requests,
                        Found *found)
{
    const CallTrack *calls = &search->calls[lane];
    const Type *type = trace_type(search->trace, calls->track->type);
    Polling polling = {.trace = search->trace,
                       .lane = lane,
                       .requests = requests,
                       .found = found,
                       .activity = find_sums(search->trace, lane, type),
                       .last_end = INT64_MIN};
    if (!polling.activity && (type->sums_tests || !call_track_has(calls, ROLE_TEST)))
        return;
    for (size_t row = 0; row < calls->track->rows.count && !work_stopped(search->work); row++) {
        Call call = call_at(search->trace, calls->track, row);
        if (call.role <= ROLE_MPI)
            continue;
        add_sums(&polling, call.entry);
        if (call.role == ROLE_TEST)
            add_test(&polling, &call, call_marks(calls, row));
        else if (is_reported(&polling))
            end_run(&polling, &call, call_marks(calls, row));
    }
    add_sums(&polling, INT64_MAX);
    end_reported_run(&polling);
    give_up(&polling);
    free(polling.run.at);
}
