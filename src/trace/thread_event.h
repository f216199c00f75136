/* What an event says about how the threads of a process work together. */
#pragma once

#include "trace/track.h"

typedef enum {
    STEP_NONE,
    STEP_FORK, /* the thread that leads a team opens a parallel region */
    STEP_JOIN, /* and goes on alone; of several after one fork, the last counts */
    STEP_BODY, /* a thread begins its share of a region */
    STEP_END_BODY,

    /* These nest, and each lasts until a STEP_LEAVE of its event type. */
    STEP_BARRIER,
    STEP_LOOP_END,   /* a barrier, unless the loop has none */
    STEP_OTHER_WAIT, /* for tasks, or for its turn */
    STEP_OTHER,      /* is no waiting, as a task that is run in a barrier */
    STEP_LEAVE,

    STEP_LOCK_REQUEST,
    STEP_LOCK_TAKEN,
    STEP_LOCK_RELEASE,
    STEP_LOCK_NAME, /* its value tells which lock the step before it, at that instant, is of */
} ThreadStep;

/* A range of values of one event type. Those of a type stand together, and the first that has a
 * value holds. */
typedef struct {
    TypeId type;
    ThreadStep step;
    uint64_t first, last;
} ThreadEvent;
