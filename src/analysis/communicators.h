/* Sorts the collective calls of the ranks by communicator, and finds the waits in each. */
#pragma once

#include "analysis/wait_list.h"

/* What the waits in collectives rest on, and what they leave out. Waits explains the members. */
typedef struct {
    uint64_t violations, unplaced;
    bool assumed_all, inferred_roots;
} CollectiveNotes;

/* `calls` has each lane's track of MPI calls, or NULL. `found` has a list for each worker, to which
 * the waits are added in no order. */
CollectiveNotes communicators_find_waits(const Trace *trace, Track *const *calls, Work *work,
                                         WaitList *found);
