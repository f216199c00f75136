/* Every time that a call waited for another rank, over the whole trace. */
#pragma once

#include "analysis/wait_list.h"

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
