#include "analysis/message_waits.h"

typedef struct {
    WaitSearch *search;
    TrackList sent;
    size_t *near[MOST_JOBS]; /* by lane: where the worker's last search ended */
} Matching;

/* A message, with the calls at its ends as far as they are recorded. */
typedef struct {
    LaneId sender, receiver;
    Call send, receive; /* the one that starts it, and the one in which it arrives */
    Time arrived;
    Time posted; /* when the receiver asked for it, or NOT_RECORDED */
} Transfer;

static inline bool sends(Role role)
{
    return role == ROLE_SEND || role == ROLE_EXCHANGE || role == ROLE_POST_SEND ||
           role == ROLE_START;
}

static inline bool blocks_to_receive(Role role)
{
    return role == ROLE_RECEIVE || role == ROLE_EXCHANGE;
}

static inline bool receives(Role role)
{
    return blocks_to_receive(role) || role == ROLE_POST_RECEIVE || role == ROLE_START;
}

static inline void find_receive(WaitSearch *search, size_t *near, const Series *rows, size_t row,
                                Transfer *transfer)
{
    CallTrack *calls = &search->calls[transfer->receiver];
    *near = series_find_near(&calls->track->rows, transfer->arrived, *near);
    transfer->receive = call_reaching(search->trace, calls, *near, transfer->arrived);
    if (transfer->receive.role)
        call_mark(calls, transfer->receive.row, CALL_RECEIVES);
    if (blocks_to_receive(transfer->receive.role)) {
        transfer->posted = transfer->receive.entry;
        return;
    }
    atomic_fetch_add_explicit(&calls->completed_receives, 1, memory_order_relaxed);
    if (!(series_get(rows, row, MESSAGE_FLAGS) & HAS_LOGICAL))
        return;
    Time asked = transfer->arrived + series_get(rows, row, MESSAGE_ASKED_RECEIVE);
    Call post = call_starting(search->trace, calls, near, asked, receives);
    if (post.role)
        call_mark(calls, post.row, CALL_POSTS);
    transfer->posted = post.entry;
}

/* The receiver waits if it blocks, probes or polls before the send begins. */
static inline void find_late_sender(const WaitSearch *search, const Transfer *transfer,
                                    Found *found)
{
    const Call *receive = &transfer->receive;
    const CallTrack *calls = &search->calls[transfer->receiver];
    Request request = {.posted = transfer->posted,
                       .ready = transfer->send.entry,
                       .completed = transfer->arrived,
                       .lane = transfer->receiver,
                       .cause = transfer->sender,
                       .communicator = -1,
                       .kind = WAIT_LATE_SENDER};
    if (blocks_to_receive(receive->role) || receive->role == ROLE_WAIT)
        found_add(found, request_wait(&request, receive->name, receive->entry, receive->exit));
    if (call_track_has(calls, ROLE_TEST) || call_track_has(calls, ROLE_PROBE))
        *PUSH(found->requests) = request;
}

/* The sender waits if it blocks until the receive is posted. */
static inline void find_late_receiver(const Trace *trace, const Transfer *transfer, Found *found)
{
    const Call *send = &transfer->send;
    bool before_part = trace->coverage.cut_before && send->entry < trace->coverage.window.from;
    if (transfer->posted == NOT_RECORDED || transfer->posted <= send->entry ||
        !(send->role || before_part) || trace_has_trait(trace, send->name, TRAIT_BUFFERED))
        return;
    Request request = {.posted = send->entry,
                       .ready = transfer->posted,
                       .completed = NOT_RECORDED,
                       .lane = transfer->sender,
                       .cause = transfer->receiver,
                       .communicator = -1,
                       .kind = WAIT_LATE_RECEIVER,
                       .may_pass = !trace_has_trait(trace, send->name, TRAIT_SYNCHRONOUS)};
    if (send->role != ROLE_SEND && send->role != ROLE_EXCHANGE)
        *PUSH(found->requests) = request;
    else if (request.ready < send->exit)
        found_add(found, request_wait(&request, send->name, send->entry, send->exit));
}

static inline void match_message(WaitSearch *search, size_t *near, const Track *track, size_t row,
                                 Found *found)
{
    const Series *rows = &track->rows;
    Time sent = series_get(rows, row, MESSAGE_SEND),
         asked = sent + series_get(rows, row, MESSAGE_ASKED_SEND);
    Transfer transfer = {.sender = track->lane,
                         .receiver = (LaneId)series_get(rows, row, MESSAGE_TO),
                         .arrived = sent + series_get(rows, row, MESSAGE_SPAN),
                         .posted = NOT_RECORDED};
    /* The physical send may be the exit of the call, and so follow the arrival. */
    Time early = MIN(sent, asked) - transfer.arrived;
    found->violations += early > 0;
    found->skew = MAX(found->skew, early);
    const CallTrack *calls = &search->calls[transfer.sender];
    transfer.send = call_starting(search->trace, calls, &near[transfer.sender], asked, sends);
    if (transfer.send.role && call_mark(calls, transfer.send.row, CALL_SENDS))
        call_mark(calls, transfer.send.row, CALL_SENDS_MORE);
    if (!search->calls[transfer.receiver].track)
        return;
    find_receive(search, &near[transfer.receiver], rows, row, &transfer);
    if (transfer.sender == transfer.receiver)
        return;
    find_late_sender(search, &transfer, found);
    find_late_receiver(search->trace, &transfer, found);
}

HOT static void match_messages(void *context, size_t item, size_t worker)
{
    Matching *matching = context;
    WaitSearch *search = matching->search;
    const Track *track = matching->sent.at[item];
    if (!matching->near[worker])
        matching->near[worker] = NEW(size_t, search->trace->lanes.count);
    for (size_t row = 0; row < track->rows.count && !work_stopped(search->work); row++)
        match_message(search, matching->near[worker], track, row, &search->found[worker]);
}

void message_waits_find(WaitSearch *search)
{
    const Trace *trace = search->trace;
    Matching matching = {.search = search};
    EACH (lane, trace->lanes)
        EACH (entry, lane->sent)
            if (!trace_type(trace, entry->type)->only_by_name)
                *PUSH(matching.sent) = entry->track;
    work_each(search->work, matching.sent.count, match_messages, &matching);
    for (size_t worker = 0; worker < search->work->jobs; worker++) {
        search->skew = MAX(search->skew, search->found[worker].skew);
        free(matching.near[worker]);
    }
    free((void *)matching.sent.at);
}
