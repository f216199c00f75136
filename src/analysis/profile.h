/* Count and time for each name. */
#pragma once

#include "analysis/split.h"
#include "trace/index.h"

typedef struct {
    Name type;        /* its name */
    int priority;     /* the type's */
    Name name;        /* NO_NAME is the time outside all states, if the type has no `gap` name */
    LaneId lane;      /* the first of those that it stands for */
    uint64_t group;   /* see split_group */
    bool outside;     /* it is the time between the states of a type that is made from events */
    bool sampled;     /* its states are samples, whose lengths are estimates */
    uint32_t helpers; /* of the lanes in `available`, those that only help; see Trace.offloads */
    uint64_t count;
    uint64_t timed; /* how many of those have a duration */
    Wide sum;       /* of their durations */
    Wide total;     /* the same, with a recursive call counted once */
    Wide self;      /* without the states inside them */
    Time shortest, longest;
    Wide available; /* the window's length, times the lanes of its group that have the type */
} ProfileEntry;

typedef ARRAY(ProfileEntry) Profile;

/* Ordered by type, with the main one first, then by group and falling self time, with what is
 * `outside` last. A stop leaves it empty. The caller frees it. */
Profile profile_of(const Trace *trace, const TrackList *tracks, Window window, Split split,
                   Work *work);

static inline double profile_share(const ProfileEntry *entry)
{
    return entry->available ? (double)entry->self / (double)entry->available : 0;
}
