/* What the parts of the search for waits share. Messages, collectives and threads each add what
 * they find, and then every lane's calls are gone through with the requests that it had open. */
#pragma once

#include "analysis/call_track.h"
#include "analysis/processes.h"
#include "analysis/wait_list.h"

#define NOT_RECORDED INT64_MAX

/* An operation that one call posts and another completes. Nobody waits for it after it is ready. */
typedef struct {
    Time posted;
    Time ready;     /* when the cause did its part */
    Time completed; /* or NOT_RECORDED */
    LaneId lane, cause;
    int32_t communicator;
    uint8_t kind;  /* of the wait for it */
    bool may_pass; /* it may have been completed before it was ready, as a small send is */
} Request;

typedef ARRAY(Request) Requests;

/* In no order. */
typedef struct {
    WaitList waits; /* with those that are untraced */
    Requests requests;
    uint64_t violations; /* of causality, by the clocks */
    Time skew;           /* the largest of those among messages */
    bool assumed_all, inferred_roots;
    char apart[THREADS_APART];
} Found;

typedef struct {
    const Trace *trace;
    Work *work;
    CallTrack *calls; /* by lane */
    Processes processes;
    Time skew; /* known once the messages are matched */
    Found found[MOST_JOBS];
} WaitSearch;

static inline void found_add(Found *found, Wait wait)
{
    if (wait.from < wait.until)
        *PUSH(found->waits) = wait;
}

static inline Wait request_wait(const Request *request, Name name, Time from, Time until)
{
    return (Wait){from, MIN(until, request->ready), request->lane,          request->cause,
                  name, request->communicator,      (WaitKind)request->kind};
}

static inline bool request_ends_in(const Request *request, const Call *call)
{
    return request->completed > call->entry && request->completed <= call->exit;
}

/* The first that is ready after the time, in a list in that order. */
static inline const Request *requests_after(const Requests *requests, Time time)
{
    size_t low = COUNT_UP_TO(*requests, ready, time);
    return low < requests->count ? &requests->at[low] : NULL;
}

/* Runs through those that become ready after one time and up to another. */
#define EACH_READY(request, requests, after, until) \
    for (const Request *request = requests_after(requests, after); \
         (request) && (request) <= &LAST(*(requests)) && (request)->ready <= (until); (request)++)

/* The result must not depend on the order in which the threads found them. */
static inline const Request *request_later(const Request *best, const Request *other)
{
    if (!best || other->ready != best->ready)
        return !best || other->ready > best->ready ? other : best;
    if (other->kind != best->kind)
        return other->kind < best->kind ? other : best;
    if (other->cause != best->cause)
        return other->cause < best->cause ? other : best;
    return other->communicator < best->communicator ? other : best;
}
