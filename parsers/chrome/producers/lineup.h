/* Checks that the nth collective of a group is the same one on each of its ranks. It is not if they
 * began to record at different points. Calls without partners are then marked as unpaired, and a
 * fact of the trace says so. */
#pragma once

#include "trace/trace.h"

enum { NO_SEQUENCE = -1 };

typedef struct {
    Track *track;
    size_t row;
    int64_t group;    /* a communicator, or -1 if none is named */
    int64_t sequence; /* its number in the group, if the tracer gives one */
    Time entry, exit;
    int32_t rank;
    Name name;
    bool is_unpaired;
} CollectiveCall;

typedef ARRAY(CollectiveCall) CollectiveCalls;

/* It puts the calls in another order. */
void lineup_check(Trace *trace, CollectiveCalls *calls);
