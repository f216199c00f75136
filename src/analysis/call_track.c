#include "analysis/call_track.h"

/* Without this, each message would climb through the whole of a deep stack. */
static size_t *find_nearest_calls(const Trace *trace, const Track *track, Work *work)
{
    size_t *nearest = NEW_RAW(size_t, track->rows.count);
    for (size_t row = 0; row < track->rows.count && !work_stopped(work); row++) {
        size_t parent = state_parent(track, row);
        nearest[row] = trace_role(trace, state_name(track, row)) >= ROLE_MPI ? row
                       : parent == NO_ROW                                    ? NO_ROW
                                                                             : nearest[parent];
    }
    return nearest;
}

void call_track_open(CallTrack *calls, const Trace *trace, const Track *track, Work *work)
{
    enum { SHALLOW = 32 };
    if (!track)
        return;
    uint32_t roles = 0;
    uint64_t posted = 0;
    NameBlock block;
    for (size_t row = 0; row < track->rows.count && !work_stopped(work); row++) {
        Role role = trace_role(trace, call_next_name(&block, track, row));
        roles |= 1U << role;
        posted += role == ROLE_POST_RECEIVE;
    }
    calls->track = track;
    calls->roles = roles;
    calls->posted_receives = posted;
    calls->marks = NEW(_Atomic uint8_t, track->rows.count);
    if (track->depths > SHALLOW)
        calls->nearest = find_nearest_calls(trace, track, work);
}

void call_track_free(CallTrack *calls)
{
    free(calls->nearest);
    free((void *)calls->marks);
}
