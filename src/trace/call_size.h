/* How much a collective call moves on one rank, where the tracer says so. */
#pragma once

#include "trace/trace.h"

/* The extra fields of a state that have it, in a format without events for it. */
#define SENT_FIELD "sent_bytes"
#define RECEIVED_FIELD "received_bytes"

typedef struct {
    bool is_known;
    bool in_elements; /* of a type that is not recorded, so it is at least so many bytes */
    uint64_t sent, received;
} CallSize;

/* `calls` is a lane's track of MPI calls. */
CallSize call_size_of(const Trace *trace, const Track *calls, size_t row);

static inline uint64_t call_size_most(CallSize size)
{
    return MAX(size.sent, size.received);
}

/* Whether the size of a scatter or gather is that of its root. */
static inline bool call_size_is_of_root(const Trace *trace, Name call, uint64_t sent,
                                        uint64_t received)
{
    return (trace_role(trace, call) == ROLE_FROM_ROOT) == (sent > received);
}
