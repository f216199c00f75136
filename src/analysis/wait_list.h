/* One wait of a lane for another, and lists of such waits. */
#pragma once

#include "trace/trace.h"

typedef enum {
    WAIT_LATE_SENDER,
    WAIT_LATE_RECEIVER,
    WAIT_COLLECTIVE,
    WAIT_THREAD_BARRIER, /* this and all that follow are between the threads of a rank */
    WAIT_LOCK,
} WaitKind;
enum { WAIT_KINDS = WAIT_LOCK + 1 };

/* Why it cannot be told whether a lane waited, or for whom. */
typedef enum {
    TRACED,
    UNTRACED_EDGE,             /* the call is under way at an end of a part of the run */
    UNTRACED_COLLECTIVE,       /* its members or its root are unknown */
    UNTRACED_NO_MESSAGE,       /* a send, receive, probe or wait that has none */
    UNTRACED_POLLING,          /* that ends without one */
    UNTRACED_BETWEEN_TESTS,    /* that fail; it counts as computing, and has a cause and a kind */
    UNTRACED_NEW_COMMUNICATOR, /* that is not made by all ranks at once */
    UNTRACED_NEIGHBOURS,
    UNTRACED_RELAY, /* it stayed in a collective until a member came that it may not have needed */
    UNTRACED_ONE_SIDED,
    UNTRACED_SHARED_FILE,
    UNTRACED_THREADS, /* waits for tasks or a turn, and barriers whose team is unknown */
} Untraced;
enum { UNTRACED_REASONS = UNTRACED_THREADS + 1 };

/* It begins with its call. A call has at most one, which is its longest. */
typedef struct {
    Time from, until;
    LaneId lane;
    LaneId cause; /* NO_LANE if it is one of several that come after the end of a part */
    Name name;
    int32_t communicator; /* -1 if unknown */
    WaitKind kind;
    Untraced untraced; /* if it is, it may be no waiting at all, and seldom has a cause or a kind */
} Wait;

typedef ARRAY(Wait) WaitList;

static inline Wait wait_untraced(LaneId lane, Name name, Time from, Time until, Untraced reason)
{
    return (Wait){from, until, lane, NO_LANE, name, -1, .untraced = reason};
}

static inline bool wait_is_for_thread(WaitKind kind)
{
    return kind >= WAIT_THREAD_BARRIER;
}

/* How many items of an array have a member, by which they are in order, that is at most the time.
 */
#define COUNT_UP_TO(array, member, time) \
    ((array).count ? times_up_to(&(array).at->member, (array).count, sizeof *(array).at, time) : 0)

static inline size_t times_up_to(const Time *first, size_t count, size_t stride, Time time)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (*(const Time *)(const void *)((const char *)first + middle * stride) <= time)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* The first wait that ends after the time. The list must be in time order, without overlaps. */
size_t waits_after(const WaitList *list, Time time);
/* Adds those of `more` that are untraced, or those that are not, and puts the list in time order.
 * Of those that begin together it keeps the longest, and one that begins inside another is dropped,
 * so that none overlap. */
void waits_keep_longest(WaitList *list, const WaitList *more, bool untraced, Work *work);
/* Takes the time of `known` off the start of those in `list`. Both are in time order. */
void waits_subtract(WaitList *list, const WaitList *known);
