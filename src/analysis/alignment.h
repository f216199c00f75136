/* Lines up the collective calls that the members of one communicator make. All make them in one
 * order, but a part of a run may hold a call of some members and not of others. */
#pragma once

#include "trace/trace.h"

typedef struct {
    Time entry, exit;
    Name name;
    int32_t communicator; /* -1 if unknown */
    bool root;
} Arrival;

/* One lane's calls on one communicator. */
typedef struct {
    const Arrival *at;
    size_t count;
    LaneId lane;
    size_t skipped; /* collectives that it had left before the part begins */
} Member;

/* NULL if the member's call in that collective lies outside the part. */
static inline const Arrival *member_arrival(const Member *member, size_t collective)
{
    return collective - member->skipped < member->count ? &member->at[collective - member->skipped]
                                                        : NULL;
}

typedef struct {
    size_t first, end; /* the collectives whose members are known; equal if the trace cannot tell */
} Alignment;

/* Sets `skipped` in each member, all of whom have some call. */
Alignment alignment_find(const Trace *trace, Member *members, size_t count);
