/* Lists each rank's collective calls, and groups those that may belong together. */
#pragma once

#include "analysis/alignment.h"
#include "analysis/wait_search.h"

/* The groups of calls that name no communicator. */
enum {
    GROUP_UNKNOWN = -1,
    GROUP_INIT = -2,
    GROUP_FINALIZE = -3,
    GROUP_NEW_COMMUNICATOR = -4,
    GROUP_BY_NAME = -5, /* less the name */
};

typedef ARRAY(Arrival) Arrivals;
typedef ARRAY(Member) Members;

/* In time order. The caller frees them. */
Arrivals arrivals_of(const WaitSearch *search, const Process *process);
/* Orders one rank's calls by group, and keeps those of each in time order. */
void arrivals_order(Arrival *at, size_t count);
/* Adds a member for each group among ordered calls. */
void arrivals_split(Arrival *at, size_t count, LaneId lane, Members *members);
