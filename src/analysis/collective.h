/* Who waited for whom in one collective operation. */
#pragma once

#include "analysis/alignment.h"
#include "analysis/wait_list.h"

/* The members of a communicator, lined up, and what has been found about their collectives. */
typedef struct {
    const Trace *trace;
    const Member *members;
    size_t count;
    bool has_roots; /* the trace names them */
    _Atomic uint64_t violations, unplaced;
    atomic_bool inferred_roots;
} Party;

/* Several threads may do this at once, each with a list of its own. */
void collective_find_waits(Party *party, size_t collective, WaitList *found);
