/* Where in the program a lane waited. */
#pragma once

#include "analysis/wait_list.h"

typedef struct {
    const Trace *trace;
    TypeId stack;               /* of functions, or NO_TYPE */
    bool from_callers;          /* the stack would hold nothing else, so it has not been made */
    size_t call_row, event_row; /* to search from */
} WaitSites;

/* There is nothing to free. */
USE_RESULT bool wait_sites_prepare(WaitSites *sites, const Trace *trace, Work *work, Error *error);
/* The function, with the site of the call or of the parallel region. It lacks what the trace does
 * not tell. The wait must not be clipped. Each thread needs its own copy of `sites`, and it is
 * quickest for one lane's waits in time order. */
Code wait_sites_find(WaitSites *sites, const Wait *wait);

/* The same for any MPI call, by its entry. */
static inline Code wait_sites_of_call(WaitSites *sites, LaneId lane, Name call, Time entry)
{
    return wait_sites_find(sites,
                           &(Wait){.from = entry, .until = entry, .lane = lane, .name = call});
}
