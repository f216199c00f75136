/* Makes the type Activity: one flat state at a time for each lane, by the trace's ActivityPlan.
 * Only traces whose own states would mislead have it. Useful time is then measured on it.
 *
 * Hidden time is exact in total, but the trace does not say where it lies. It is put as late as
 * possible, so polling ends where the call that reports it begins. */
#pragma once

#include "trace/derivation.h"

/* `layers` has the type of states for each layer of the plan, and their tracks are made. */
void activity_make(Derivation *derivation, TypeId type, const Ids *layers, Work *work);
/* How many calls the lane next says that it has left out, from that time on; or 0. */
uint64_t activity_hidden_calls(const Trace *trace, LaneId lane, Time time);
/* Makes the window reach from the track's first state to the end of its last, if it does not. */
void activity_widen(Window *window, const Track *track);
bool activity_has_layer(const Trace *trace, TypeId type);
