/* How a producer's records add up to what a lane was doing, where its states alone would mislead.
 * activity.h makes the states from this. */
#pragma once

#include "trace/track.h"

/* At any time, the first layer that is in a state says what the lane does. */
typedef struct {
    TypeId type; /* of states, or of events that are read as states */
    Name name;   /* takes the place of its names that have no role; NO_NAME keeps them */
    bool devices_only;
    bool is_pooled; /* see ActivityPlan.pools_threads */
} Layer;

/* Events that tell how long a lane has been in calls that the tracer left out. */
typedef struct {
    TypeId type;  /* its value is in nanoseconds */
    TypeId count; /* of the calls, which is 0 at the first; or NO_TYPE */
    bool outside; /* the value is the time between the calls instead */
    Name name;    /* that the time gets */
    Name part_of; /* the state that hides it; NO_NAME for any computing */
} HiddenTime;

typedef struct {
    TypeId type; /* the type Activity, or 0 if the trace needs none */
    ARRAY(Layer) layers;
    ARRAY(HiddenTime) hidden;
    /* What a host does between its first and last event when no layer says, or NO_NAME. If it is
     * said to hide some time, it holds only for lanes that tell how much. */
    Name rest;
    /* A rank's first thread stands for its host. The helper threads that follow it do its work
     * while it blocks, so it takes on their pooled layers and their calls, ahead of its other
     * layers. `rest` then holds from the first of its states to the last. */
    bool pools_threads;
    /* A layer is a function stack. The Activity has only pieces of its calls, so tables stay with
     * it. */
    bool splits_calls;
} ActivityPlan;
