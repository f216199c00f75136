/* Lines up the collective calls that the members of one communicator make. All make them in one
 * order, but a part of a run may hold a call of some members and not of others. */
#pragma once

#include "trace/trace.h"

typedef struct {
    Time entry;
    Time exit;     /* INT64_MAX for a posted call, whose operation goes on */
    int64_t group; /* a communicator, or below 0 for calls that are grouped in another way */
    size_t row;
    LaneId lane;
    Name name;
    bool root;
} Arrival;

/* One rank's calls on one communicator. */
typedef struct {
    Arrival *at;
    size_t count;
    LaneId lane;    /* the first of the rank that calls MPI */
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

/* Sets `skipped` in each member, all of whom have some call. On an intercommunicator, which is
 * `two_sided`, the members of one side need never meet. */
Alignment alignment_find(const Trace *trace, Member *members, size_t count, bool two_sided);
/* Whether all members are inside such a call at one time. */
bool alignment_synchronises(const Trace *trace, Name name);
