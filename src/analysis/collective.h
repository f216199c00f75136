/* Who waited for whom in one collective operation. */
#pragma once

#include "analysis/alignment.h"
#include "analysis/wait_list.h"

/* The collective calls on one communicator, lined up. The counts run on over all communicators. */
typedef struct {
    const Trace *trace;
    const Member *members;
    size_t count;
    bool has_roots; /* the trace names them */
    _Atomic uint64_t violations, unplaced;
    atomic_bool inferred_roots;
} Collectives;

/* Several threads may do this at once, each with a list of its own. */
void collective_find_waits(Collectives *collectives, size_t collective, WaitList *found);
