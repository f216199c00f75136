/* Totals are never added across types. Where a view has room for one type of states only, it takes
 * the main one: that to which the producer has given the highest priority, and of equals the first.
 */
#pragma once

#include "trace/trace.h"

/* Whether `type` takes the place of `best`, which came before it and may be NO_TYPE. */
static inline bool main_type_prefers(const Trace *trace, TypeId type, TypeId best)
{
    return best == NO_TYPE || trace_type(trace, type)->priority > trace_type(trace, best)->priority;
}

/* Each is NO_TYPE if there is none. */
TypeId main_type_among(const Trace *trace, const Ids *types);
TypeId main_type_of_tracks(const Trace *trace, const TrackList *tracks);
/* The type by which a summary divides the time: the producer's choice, or else the main type. */
TypeId main_type_for_summary(const Trace *trace);

/* Puts the main type first, and so on. */
void main_type_order(const Trace *trace, Ids *types);
/* The lane's recorded states of its own main type, or NULL. */
Track *main_type_track(const Trace *trace, LaneId lane);
