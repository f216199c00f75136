/* Lanes in a few groups, each of which computes about equally long. */
#pragma once

#include "analysis/efficiency.h"

typedef struct {
    TrackList tracks;         /* in the order of their lanes */
    double mean, least, most; /* of their useful shares */
} LikeLanes;

typedef ARRAY(LikeLanes) LikeGroups;

/* Where several ranks compute, the threads of each count as one.
 * Lanes with unequal `kinds`, which go by lane, are never in one group, and nor are hosts and
 * devices. Otherwise there are at most `most` groups, in the order of their first lanes. */
LikeGroups like_lanes_of(const Efficiency *efficiency, const uint8_t *kinds, size_t most);
void like_lanes_free(LikeGroups *groups);
