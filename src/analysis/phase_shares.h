/* The time of each phase, and how evenly the lanes share it. Unlike phase_sums.h, it does not ask
 * what waiting a phase causes, and so needs only the totals of the window. */
#pragma once

#include "analysis/useful.h"

/* A phase is balanced over the lanes of the sides that it runs on. */
enum { SIDE_HOSTS = 1, SIDE_DEVICES = 2, SIDES = 4 };

static inline unsigned side_of_lane(const Trace *trace, LaneId lane)
{
    return trace->lanes.at[lane].device ? SIDE_DEVICES : SIDE_HOSTS;
}

/* Whether the lane counts among them, after the one that came before it or NO_LANE. The streams of
 * one device count once. */
static inline bool side_gains_lane(const Trace *trace, LaneId id, LaneId before)
{
    const Lane *lanes = trace->lanes.at;
    return !lanes[id].device || before == NO_LANE || lanes[before].device != lanes[id].device ||
           lanes[before].rank != lanes[id].rank;
}

typedef struct {
    Name name;
    unsigned sides;
    Wide total;
    Time most; /* on one lane */
} PhaseShare;

typedef struct {
    ARRAY(PhaseShare) all; /* the longest first */
    size_t lanes[SIDES];   /* by sides: the selected ones that have bursts, or are there to work */
} PhaseShares;

/* The caller frees `all`, even after a failure. */
USE_RESULT bool phase_shares_of(PhaseShares *shares, const UsefulTracks *useful,
                                const Selection *selection, Work *work, Error *error);
/* Those that are there to work and never do. They count in every phase's share and balance. The
 * type Phase must be made, and the caller frees the list. */
Ids phase_shares_idle_lanes(const UsefulTracks *useful);
