/* Reads one lane's events as states. */
#pragma once

#include "trace/nest.h"

typedef struct {
    Trace *trace;
    pthread_mutex_t *naming; /* guards new names */
    const uint8_t *shapes;   /* by list: how many of its events make states, up to 255 */
    Nest nest;
    Dict names; /* a cache */
} Framer;

/* Whether events of type `event` make states or steps of type `made`. */
bool frames_feed(const Trace *trace, TypeId event, const Type *made);
void frames_read(Framer *framer, const Track *events, Track *states);
void frames_free(Framer *framer);
