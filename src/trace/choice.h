/* Finds a lane's track among chosen types, at a cost that does not grow with their number. */
#pragma once

#include "trace/trace.h"

/* By type: its place in the list, from 1, or else 0. The caller frees it. */
uint32_t *choice_places(const Trace *trace, const Ids *types);
/* The lane's track whose type has the first place, or NULL. */
const Track *choice_track(const Trace *trace, LaneId lane, const uint32_t *places);
