/* Reads one lane's events as states. */
#pragma once

#include "trace/nest.h"

/* What a list of event types holds for the framer. */
typedef struct {
    uint8_t making; /* how many of its events make states, up to 255 */
    bool context;   /* whether any tells of a call that begins with it */
} Shape;

typedef struct {
    const Trace *trace;
    Work *work;
    pthread_mutex_t *naming; /* guards new names */
    const Shape *shapes;     /* by list */
    Nest nest;
    Dict names; /* a cache */
} Framer;

/* Whether events of type `event` make states or steps of type `made`. */
bool frames_feed(const Trace *trace, TypeId event, const Type *made);
/* One for each list of the trace. The caller frees them. */
Shape *frames_shapes(const Trace *trace, const Type *made);
/* Counts the rows of events as done. A stop leaves the states incomplete. */
void frames_read(Framer *framer, const Track *events, Track *states);
void frames_free(Framer *framer);
