/* For each phase: its time, how evenly the lanes share that, and the waiting that it causes. */
#pragma once

#include "analysis/diagnosis/finding.h"

typedef struct {
    Code code;   /* the site is that with the most time */
    LaneId lane; /* the first of its rank, if the sums are by rank */
    LaneId slowest;
    uint64_t count;
    Wide total;
    Time most;      /* on one lane */
    unsigned sides; /* see phase_shares.h */
    size_t lanes;   /* that it could have run on */
    double loss;    /* in ticks */
    Wide barrier;   /* that threads wait at the barrier or the end of the region after it */
    Effort effort;
} PhaseSum;

typedef struct {
    ARRAY(PhaseSum) all; /* by rank if they are kept apart, and then the largest loss first */
    bool has_waits, has_barriers;
    bool polls; /* pauses between failed tests were taken for waiting */
} PhaseSums;

/* Without waits, a phase's loss is what its lanes lack of the slowest one's time. The caller frees
 * `all`, even after a failure. */
USE_RESULT bool phase_sums_of(PhaseSums *sums, const Trace *trace, const Selection *selection,
                              bool by_rank, Work *work, Error *error);
