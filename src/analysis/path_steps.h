/* The critical path, divided by the states that it goes through. */
#pragma once

#include "analysis/waits.h"

typedef struct {
    Time from, to;
    LaneId lane;
    Name name; /* NO_NAME where no state covers it */
} PathStep;

typedef ARRAY(PathStep) PathSteps;

/* Those on selected lanes, in time order. Their states are of the types, or if there are none, a
 * lane's MPI calls or else its main states. A stop leaves no steps. The caller frees the list. */
PathSteps path_steps_of(const Trace *trace, const Waits *waits, const Selection *selection,
                        const Ids *types, Work *work);

typedef struct {
    uint32_t id; /* a lane or a name */
    Time time;
} PathShare;

typedef ARRAY(PathShare) PathShares;

/* The steps' time by lane or else by name, the largest first. The caller frees the list. */
PathShares path_steps_shares(const Trace *trace, const PathSteps *steps, bool by_lane);
