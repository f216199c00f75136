/* Every time that a lane waited for another, over the whole trace. */
#pragma once

#include "analysis/wait_list.h"

/* Each list is by lane, and in time order. */
struct Waits {
    size_t lanes;
    WaitList *of_lane;
    WaitList *untraced; /* the time that may be waiting too, and is in none of those */
    /* From a thread's last work until the fork that it takes part in. That is idling, not waiting,
     * but it says where the thread's work comes from. */
    WaitList *before_forks;
    Track **calls;       /* by lane; NULL if it makes none */
    bool *in_team;       /* by lane: it records regions, barriers or locks */
    uint64_t violations; /* of causality, by the clocks */
    bool assumed_all;    /* collectives were taken to be over all ranks */
    bool inferred_roots;
};

/* They are kept with the trace. Returns NULL on failure. */
const Waits *waits_of(const Trace *trace, Work *work, Error *error);
/* NULL unless they have been worked out, or an index holds them. The cache has them from then on.
 */
const Waits *waits_known(const Trace *trace);
