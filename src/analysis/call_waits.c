#include "analysis/call_waits.h"

/* Stands for a count that the trace does not give. */
#define MANY (UINT64_MAX / 2)

/* A trace says where a receive is completed, but seldom where a send or a collective is. So the
 * walk counts those requests, to know which calls may still be waiting for one. */
typedef struct {
    const Trace *trace;
    const CallTrack *calls;
    const Requests *requests;
    Found *found;
    bool lacks_receives; /* some that it posts have no message */

    uint64_t open;  /* requests, other than receives that have a message */
    Time all_done;  /* when none was open */
    uint64_t known; /* of those, the sends with a message and the collectives that are matched */
    uint64_t lost_receives, lost_collectives;
    Untraced lost_reason; /* of the last such collective */
    size_t next_receive;  /* a row, for the probes */
} Walk;

static const Untraced REASONS[ROLE_TO_ROOT + 1] = {
    [ROLE_INIT] = UNTRACED_COLLECTIVE,
    [ROLE_FINALIZE] = UNTRACED_COLLECTIVE,
    [ROLE_NEW_COMMUNICATOR] = UNTRACED_NEW_COMMUNICATOR,
    [ROLE_ONE_SIDED] = UNTRACED_ONE_SIDED,
    [ROLE_SHARED_FILE] = UNTRACED_SHARED_FILE,
    [ROLE_SEND] = UNTRACED_NO_MESSAGE,
    [ROLE_RECEIVE] = UNTRACED_NO_MESSAGE,
    [ROLE_EXCHANGE] = UNTRACED_NO_MESSAGE,
    [ROLE_ALL_TO_ALL] = UNTRACED_COLLECTIVE,
    [ROLE_NEIGHBOURS] = UNTRACED_NEIGHBOURS,
    [ROLE_SCAN] = UNTRACED_COLLECTIVE,
    [ROLE_FROM_ROOT] = UNTRACED_COLLECTIVE,
    [ROLE_TO_ROOT] = UNTRACED_COLLECTIVE,
};

/* Some libraries make one call from others, and the messages then belong to those. */
static bool holds_calls(const Walk *walk, const Call *call)
{
    const Track *track = walk->calls->track;
    for (size_t row = call->row + 1, end = state_after(track, call->row); row < end; row++)
        if (trace_role(walk->trace, state_name(track, row)) >= ROLE_MPI)
            return true;
    return false;
}

static void add_untraced(Walk *walk, const Call *call, Untraced reason)
{
    if (reason && !holds_calls(walk, call))
        found_add(walk->found, wait_untraced(walk->calls->track->lane, call->name, call->entry,
                                             call->exit, reason));
}

static void post_send(Walk *walk, unsigned marks)
{
    walk->open = marks & CALL_SENDS_MORE ? MANY : walk->open + 1;
    walk->known = marks & CALL_SENDS_MORE ? MANY : walk->known + (marks & CALL_SENDS);
}

static void post_receive(Walk *walk, unsigned marks)
{
    bool lost = !marks && walk->lacks_receives;
    walk->open += lost;
    walk->lost_receives += lost;
}

static void post_collective(Walk *walk, Role role, unsigned marks)
{
    walk->open++;
    walk->known += marks != 0;
    walk->lost_collectives += !marks;
    walk->lost_reason = marks ? walk->lost_reason : REASONS[role];
}

/* A call that is under way when a request becomes ready is taken to have waited for it. If it has
 * not, it was about to return anyway, so the error is within the time of its own transfers. */
static const Request *last_awaited(const Walk *walk, const Call *call, bool has_room)
{
    const Request *last = NULL;
    EACH_READY(request, walk->requests, call->entry, call->exit)
    {
        bool may_be_open = has_room && request->posted <= call->entry &&
                           (!request->may_pass || request->posted >= walk->all_done);
        if (request->completed == NOT_RECORDED ? may_be_open : request_ends_in(request, call))
            last = request_later(last, request);
    }
    return last;
}

static void take(uint64_t *count, bool single)
{
    *count = single && *count ? *count - 1 : 0;
}

/* For a wait that has completed no receive, and found no request that held it up. */
static void explain_by_count(Walk *walk, const Call *call, bool single)
{
    if (walk->lost_collectives) {
        add_untraced(walk, call, walk->lost_reason);
        take(&walk->lost_collectives, single);
    } else if (!walk->known || (walk->lost_receives && !single)) {
        add_untraced(walk, call, UNTRACED_NO_MESSAGE);
        take(&walk->lost_receives, single);
    } else {
        walk->known -= single;
    }
}

static void complete(Walk *walk, const Call *call, unsigned marks)
{
    bool single = trace_has_trait(walk->trace, call->name, TRAIT_SINGLE),
         receives = marks & CALL_RECEIVES;
    const Request *awaited = last_awaited(walk, call, !(single && receives));
    if (awaited)
        found_add(walk->found, request_wait(awaited, call->name, call->entry, call->exit));
    if (!single && (receives || awaited)) {
        if (walk->lost_collectives)
            add_untraced(walk, call, walk->lost_reason);
        walk->lost_receives = walk->lost_collectives = 0;
    } else if (awaited) {
        walk->known -= walk->known && !receives;
    } else if (!receives) {
        explain_by_count(walk, call, single);
    }
    if (single && !receives && walk->open && !--walk->open)
        walk->all_done = call->exit;
}

/* A probe is explained if the first receive after it has a message. */
static Untraced explain_probe(Walk *walk, const Call *call)
{
    const Track *track = walk->calls->track;
    for (walk->next_receive = MAX(walk->next_receive, call->row);
         walk->next_receive < track->rows.count; walk->next_receive++) {
        Role role = trace_role(walk->trace, state_name(track, walk->next_receive));
        if (role != ROLE_RECEIVE && role != ROLE_POST_RECEIVE && role != ROLE_EXCHANGE)
            continue;
        bool has_message = call_marks(walk->calls, walk->next_receive) ||
                           (role == ROLE_POST_RECEIVE && !walk->lacks_receives);
        return has_message ? TRACED : UNTRACED_NO_MESSAGE;
    }
    return walk->trace->coverage.cut_after ? UNTRACED_EDGE : UNTRACED_NO_MESSAGE;
}

/* It has waited for a message that is sent meanwhile, and that the lane asks for afterwards. */
static void probe(Walk *walk, const Call *call)
{
    const Request *last = NULL;
    EACH_READY(request, walk->requests, call->entry, call->exit)
    if (request->kind == WAIT_LATE_SENDER && request->posted >= call->exit)
        last = request_later(last, request);
    if (last)
        found_add(walk->found, request_wait(last, call->name, call->entry, call->exit));
    else
        add_untraced(walk, call, explain_probe(walk, call));
}

static void visit(Walk *walk, size_t row, Name name)
{
    Role role = trace_role(walk->trace, name);
    unsigned marks = call_marks(walk->calls, row);
    if (role == ROLE_POST_SEND || (role == ROLE_START && marks & CALL_SENDS)) {
        post_send(walk, marks);
    } else if (role == ROLE_POST_RECEIVE || role == ROLE_START) {
        post_receive(walk, marks);
    } else if (trace_has_trait(walk->trace, name, TRAIT_POSTED)) {
        post_collective(walk, role, marks);
    } else if (role == ROLE_WAIT || role == ROLE_PROBE || (!marks && REASONS[role])) {
        Call call = call_at(walk->trace, walk->calls->track, row);
        if (role == ROLE_WAIT)
            complete(walk, &call, marks);
        else if (role == ROLE_PROBE)
            probe(walk, &call);
        else if (!trace_has_trait(walk->trace, name, TRAIT_BUFFERED))
            add_untraced(walk, &call, REASONS[role]);
    }
}

/* The call under way at an edge of a part may have waited for something beyond that edge. A receive
 * at the start has not, since a cut keeps the messages that arrive in it. */
static void doubt_edge(Walk *walk, Time time, bool start)
{
    Call call =
        call_reaching(walk->trace, walk->calls, series_find(&walk->calls->track->rows, time), time);
    if (call.role == ROLE_SEND || call.role == ROLE_EXCHANGE || call.role == ROLE_WAIT ||
        ((call.role == ROLE_RECEIVE || call.role == ROLE_PROBE) && !start))
        add_untraced(walk, &call, UNTRACED_EDGE);
}

void call_waits_find(const WaitSearch *search, LaneId lane, const Requests *requests, Found *found)
{
    const CallTrack *calls = &search->calls[lane];
    const Coverage *coverage = &search->trace->coverage;
    Walk walk = {.trace = search->trace,
                 .calls = calls,
                 .requests = requests,
                 .found = found,
                 .lacks_receives = calls->completed_receives < MAX(calls->posted_receives, 1),
                 .open = coverage->cut_before ? MANY : 0,
                 .all_done = INT64_MIN};
    NameBlock block;
    for (size_t row = 0; row < calls->track->rows.count && !work_stopped(search->work); row++)
        visit(&walk, row, call_next_name(&block, calls->track, row));
    if (coverage->cut_before)
        doubt_edge(&walk, coverage->window.from + 1, true);
    if (coverage->cut_after)
        doubt_edge(&walk, coverage->window.to, false);
}
