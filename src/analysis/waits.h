/* Every time that a call waited for another rank, over the whole trace. */
#pragma once

#include "trace/trace.h"

typedef enum { WAIT_LATE_SENDER, WAIT_LATE_RECEIVER, WAIT_COLLECTIVE } WaitKind;

/* It begins with its call. A call has at most one, which is its longest. */
typedef struct {
    Time from, until;
    LaneId lane;
    LaneId cause; /* NO_LANE if it is one of several that come after the end of a part */
    Name name;
    int32_t communicator; /* -1 if unknown */
    WaitKind kind;
} Wait;

typedef ARRAY(Wait) WaitList;

struct Waits {
    size_t lanes;
    WaitList *of_lane;   /* in time order */
    Track **calls;       /* by lane; NULL if it makes none */
    uint64_t violations; /* of causality, by the clocks */
    uint64_t unplaced;   /* collective calls whose partners the trace does not tell */
    uint64_t at_edges;   /* point-to-point calls under way at an end of a part */
    bool assumed_all;    /* collectives were taken to be over all ranks */
    bool inferred_roots;
};

/* They are kept with the trace. Returns NULL on failure. */
const Waits *waits_of(const Trace *trace, Work *work, Error *error);

/* The first of the list that ends after the time. */
size_t waits_after(const WaitList *list, Time time);

/* For waits.c: adds to one list for each thread. */
void communicators_find_waits(Waits *waits, const Trace *trace, Work *work, WaitList *found);
