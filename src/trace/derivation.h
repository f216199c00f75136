/* Tracks that are being made for the cache, which nobody sees until all of them are complete.
 * This is for code that makes such tracks. To ask for them, call derive.h. */
#pragma once

#include "trace/trace.h"

typedef struct {
    const Trace *trace;
    PoolMark mark;
    TrackList of_worker[MOST_JOBS];
} Derivation;

Derivation *derivation_begin(const Trace *trace);
/* An empty track, which belongs to the derivation. One that stays empty is dropped, unless its type
 * has a `gap`, a name for the time outside its states. */
Track *derivation_add_track(Derivation *derivation, size_t worker, LaneId lane, TypeId type,
                            int columns);
/* Puts the tracks into the cache, or if the work was stopped, takes them all back. Returns whether
 * they were kept. */
bool derivation_end(Derivation *derivation, Work *work);
/* Takes them all back, for tracks that were needed only for a moment. */
void derivation_discard(Derivation *derivation, const Work *work);
/* Lists the cache's tracks, from the `first` that it owns on, among those of their lanes. */
void derivation_list_tracks(const Trace *trace, size_t first);
