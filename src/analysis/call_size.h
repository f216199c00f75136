/* How much a collective call moves on one rank, where the tracer says so. */
#pragma once

#include "trace/trace.h"

typedef struct {
    bool is_known;
    bool in_elements; /* of a type that is not recorded, so it is at least so many bytes */
    uint64_t amount;  /* the larger of what is sent and what is received */
} CallSize;

/* `calls` is a lane's track of MPI calls. */
CallSize call_size_of(const Trace *trace, const Track *calls, size_t row);
