#include "parsers/otf2/read/halves.h"

#include "base/sort.h"
#include "parsers/otf2/read/comms.h"
#include "parsers/otf2/read/event_types.h"
#include "parsers/otf2/read/fields.h"

Comm *halves_comm(Visit *visit, OTF2_CommRef id)
{
    if (RARELY(!visit->comm || visit->comm_id != id)) {
        visit->comm = comms_find(visit->archive, id);
        visit->comm_id = id;
    }
    if (RARELY(!visit->comm))
        visit_problem(visit, PROBLEM_DEFINITION, "communicator %u is not defined for MPI", id);
    return visit->comm;
}

void halves_keep_attributes(Visit *visit, const OTF2_AttributeList *attributes)
{
    if (RARELY(fields_has_attributes(visit, attributes)) && visit->recursion)
        fields_add_attributes(visit, KIND_STATE, attributes, &visit->closing);
}

/* A tracer that records no completions would leave every receive here, to no purpose. */
static void abandon(Visit *visit, const Posting *posting)
{
    if (posting->kind == POSTED_RECEIVE && !visit->archive->producer->lost_halves)
        *PUSH(visit->location->loose) = (LoosePosting){posting->request, posting->value};
}

void halves_post(Visit *visit, Posting posting)
{
    Posting before = postings_put(&visit->postings, posting);
    abandon(visit, &before);
}

/* Returns NO_RANK, with a problem, if there is no such rank. Else visit->comm is set. */
static int32_t find_peer(Visit *visit, OTF2_CommRef id, uint32_t peer)
{
    int32_t own = visit->location->rank;
    /* MPI_PROC_NULL is a small negative number, and makes no message. */
    if (peer > INT32_MAX || !halves_comm(visit, id))
        return NO_RANK;
    int32_t rank = own == NO_RANK ? NO_RANK : comms_peer(visit->archive, visit->comm, own, peer);
    if (RARELY(rank == NO_RANK))
        visit_problem(visit, PROBLEM_UNMATCHED,
                      "communicator %u does not hold both this location and a rank %u", id, peer);
    return rank;
}

static Time call_entry(const Visit *visit)
{
    return visit->call_entry == NEVER ? visit->now : visit->call_entry;
}

static bool add_send(Visit *visit, uint32_t peer, OTF2_CommRef comm, uint32_t tag, uint64_t bytes)
{
    int32_t rank = find_peer(visit, comm, peer);
    if (rank == NO_RANK)
        return false;
    int64_t values[HALF_COLUMNS] = {[HALF_TIME] = visit->now,
                                    [HALF_EARLIER] = visit->now - call_entry(visit),
                                    [HALF_COMM] = visit->comm - visit->archive->comms,
                                    [HALF_TAG] = tag,
                                    [HALF_BYTES] = (int64_t)bytes,
                                    [HALF_LINE] = visit->batch->line,
                                    [HALF_PEER] = rank};
    series_add(&visit->location->sends, values, HALF_COLUMNS, TEXT(""));
    return true;
}

/* Each sender's receives are put together, so that it can find them. */
static void pack_receives(Visit *visit)
{
    Location *location = visit->location;
    size_t count = visit->receives.count;
    Keyed *order = NEW_RAW(Keyed, count);
    for (size_t i = 0; i < count; i++)
        order[i] = (Keyed){visit->receives.at[i].sender, i};
    sort_keyed(order, count);
    for (size_t i = 0; i < count; i++) {
        const Receive *receive = &visit->receives.at[order[i].item];
        bool is_loose = receive->posted == NEVER;
        int64_t values[HALF_COLUMNS] = {
            [HALF_TIME] = receive->time,
            [HALF_EARLIER] = is_loose ? 0 : receive->time - receive->posted,
            [HALF_COMM] = receive->comm,
            [HALF_TAG] = receive->tag,
            [HALF_BYTES] = (int64_t)receive->bytes,
            [HALF_LINE] = receive->line,
            [HALF_PEER] = is_loose ? (int64_t)(receive->request + 1) : 0};
        if (!i || order[i].key != order[i - 1].key)
            *PUSH(location->runs) =
                (ReceiveRun){receive->sender, (uint32_t)(location - visit->archive->locations.at),
                             location->receives.count};
        series_add(&location->receives, values, HALF_COLUMNS, TEXT(""));
        LAST(location->runs).end = location->receives.count;
    }
    free(order);
    visit->receives.count = 0;
}

static void add_receive(Visit *visit, uint32_t peer, OTF2_CommRef comm, Receive receive)
{
    enum { MOST_UNPACKED = 1 << 14 };
    int32_t rank = find_peer(visit, comm, peer);
    if (rank == NO_RANK)
        return;
    receive.time = visit->now;
    receive.sender = (uint32_t)rank;
    receive.comm = (uint32_t)(visit->comm - visit->archive->comms);
    *PUSH(visit->receives) = receive;
    if (RARELY(visit->receives.count == MOST_UNPACKED))
        pack_receives(visit);
}

static OTF2_CallbackCode on_send(EVENT_HEAD, uint32_t peer, OTF2_CommRef comm, uint32_t tag,
                                 uint64_t bytes)
{
    BEGIN_EVENT();
    add_send(visit, peer, comm, tag, bytes);
    halves_keep_attributes(visit, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_send_request(EVENT_HEAD, uint32_t peer, OTF2_CommRef comm, uint32_t tag,
                                         uint64_t bytes, uint64_t request)
{
    BEGIN_EVENT();
    int64_t row = (int64_t)visit->location->sends.count;
    if (add_send(visit, peer, comm, tag, bytes))
        halves_post(visit, (Posting){request, row, 0, POSTED_SEND});
    halves_keep_attributes(visit, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_send_complete(EVENT_HEAD, uint64_t request)
{
    BEGIN_EVENT();
    postings_take(&visit->postings, request);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_receive(EVENT_HEAD, uint32_t peer, OTF2_CommRef comm, uint32_t tag,
                                    uint64_t bytes)
{
    BEGIN_EVENT();
    add_receive(
        visit, peer, comm,
        (Receive){
            .posted = call_entry(visit), .bytes = bytes, .tag = tag, .line = visit->batch->line});
    halves_keep_attributes(visit, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_receive_request(EVENT_HEAD, uint64_t request)
{
    BEGIN_EVENT();
    halves_post(visit, (Posting){request, call_entry(visit), visit->batch->line, POSTED_RECEIVE});
    halves_keep_attributes(visit, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_receive_complete(EVENT_HEAD, uint32_t peer, OTF2_CommRef comm,
                                             uint32_t tag, uint64_t bytes, uint64_t request)
{
    BEGIN_EVENT();
    Posting posting = postings_take(&visit->postings, request);
    bool is_known = posting.kind == POSTED_RECEIVE;
    add_receive(visit, peer, comm,
                (Receive){.posted = is_known ? posting.value : NEVER,
                          .bytes = bytes,
                          .request = request,
                          .tag = tag,
                          .line = is_known ? posting.line : visit->batch->line});
    halves_keep_attributes(visit, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_cancel(EVENT_HEAD, uint64_t request)
{
    BEGIN_EVENT();
    Posting posting = postings_take(&visit->postings, request);
    if (posting.kind == POSTED_SEND)
        *PUSH(visit->location->cancelled) = (size_t)posting.value;
    event_types_note(visit, EVENT_CANCEL, request, NULL, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

void halves_listen(OTF2_EvtReaderCallbacks *callbacks)
{
    ON_EVENT(callbacks, MpiSend, on_send);
    ON_EVENT(callbacks, MpiIsend, on_send_request);
    ON_EVENT(callbacks, MpiIsendComplete, on_send_complete);
    ON_EVENT(callbacks, MpiRecv, on_receive);
    ON_EVENT(callbacks, MpiIrecvRequest, on_receive_request);
    ON_EVENT(callbacks, MpiIrecv, on_receive_complete);
    ON_EVENT(callbacks, MpiRequestCancelled, on_cancel);
}

void halves_begin_visit(Visit *visit)
{
    Location *location = visit->location;
    location->sends = location->receives =
        series_new(&visit->archive->trace->pool, HALF_COLUMNS, 0);
}

static int by_row(const void *a, const void *b)
{
    return ORDER(*(const size_t *)a, *(const size_t *)b);
}

void halves_end_visit(Visit *visit)
{
    Location *location = visit->location;
    const Postings *postings = &visit->postings;
    if (visit->receives.count)
        pack_receives(visit);
    series_seal(&location->sends);
    series_seal(&location->receives);
    SORT(location->cancelled, by_row);
    for (size_t slot = 0; postings->count && slot <= postings->mask; slot++)
        abandon(visit, &postings->slots[slot]);
    postings_free(&visit->postings);
    free(visit->receives.at);
}

void halves_discard(Location *location)
{
    series_free(&location->sends);
    series_free(&location->receives);
    free(location->runs.at);
    free(location->cancelled.at);
    free(location->loose.at);
}
