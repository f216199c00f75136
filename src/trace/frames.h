/* Reads one lane's events as states. */
#pragma once

#include "trace/framer.h"

/* Whether events of type `event` make states or steps of type `made`. */
bool frames_feed(const Trace *trace, TypeId event, const Type *made);
/* Counts the rows of events as done. A stop leaves the states incomplete. */
void frames_read(Framer *framer, const Track *events, Track *states);

/* One framer for each worker, for a type of states that is made from events. `naming` guards new
 * names. */
Framer *frames_begin(const Trace *trace, const Type *made, pthread_mutex_t *naming, Work *work);
void frames_end(Framer *framers, const Work *work);
