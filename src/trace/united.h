/* Tracks that hold the states of several lanes which share a device or a CPU. They are flat, and
 * kept in the cache. The lane of such a track is the first that has a state in it. */
#pragma once

#include "trace/trace.h"

/* One track for each list, with the time in which any of its tracks computes. A list of one track
 * gives that track. The caller frees the result, which is incomplete after a stop. */
TrackList united_computing(const Trace *trace, const TrackList *lists, size_t count, Work *work);

/* One track for each CPU that the states name, in the order of the CPUs. Idle states are left out,
 * and so is all but computing if `computing` is set. NULL after a stop. */
const United *united_by_cpu(const Trace *trace, const TrackList *tracks, bool computing,
                            Work *work);

/* The CPU that a track from united_by_cpu is of. */
static inline int64_t united_cpu(const Track *track)
{
    return series_get(&track->rows, 0, STATE_DETAIL);
}

/* Whether the track is one of those that are made here. It may be NULL. */
static inline bool united_is(const Track *track)
{
    return track && track->level > DEPTH_LIMIT + 1;
}

/* The lane whose state such a track has at that time, or had last. */
static inline LaneId united_lane_at(const Track *track, Time time)
{
    size_t next = series_find(&track->rows, time + 1);
    return (LaneId)(state_flags(track, next - !!next) >> FLAG_BITS);
}
