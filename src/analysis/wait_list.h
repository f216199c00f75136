/* One call's wait for another rank, and lists of such waits. */
#pragma once

#include "trace/trace.h"

typedef enum { WAIT_LATE_SENDER, WAIT_LATE_RECEIVER, WAIT_COLLECTIVE } WaitKind;
enum { WAIT_KINDS = WAIT_COLLECTIVE + 1 };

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

/* The first wait that ends after the time. The list must be in time order, without overlaps. */
size_t waits_after(const WaitList *list, Time time);
