/* Reads a counter's readings, which are events or samples, as steps that each have a length. */
#pragma once

#include "trace/derivation.h"

/* Makes all these counters in one pass over the events, on every lane if `only` is NO_LANE. */
void steps_from_events(Derivation *derivation, const Ids *counters, LaneId only, Work *work);
void steps_from_samples(Derivation *derivation, TypeId counter, Work *work);
