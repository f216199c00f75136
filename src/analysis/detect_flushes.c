#include "analysis/detect_flushes.h"

#include "trace/derive.h"
#include "trace/overlap.h"

/* The states of flushing, made if need be; or NO_TYPE. */
static TypeId flush_type(const Trace *trace, Work *work)
{
    for (TypeId id = 0; id < trace->types.count; id++) {
        const Type *type = trace_type(trace, id);
        if (type->kind != KIND_EVENT || type->meaning != MEANING_FLUSH || !type->used)
            continue;
        TypeId states = derive_states(trace, id);
        return derive_tracks(trace, &states, 1, work, &(Error){0}) ? states : NO_TYPE;
    }
    return NO_TYPE;
}

static Time flushing(const Trace *trace, TypeId type, LaneId lane, Window window)
{
    const Track *track = trace_track(trace, lane, type);
    if (!track || !track->rows.count || window.from >= window.to)
        return 0;
    Time time = 0;
    Overlap overlap = overlap_of_intervals(track, window);
    for (size_t row; overlap_next(&overlap, &row);)
        time += window_clip(window, state_start(track, row), state_end(track, row));
    overlap_free(&overlap);
    return time;
}

/* A flush makes its lane late until that lane has time to spare, and a waiter pays for it once. */
static Time waiting_for_flushes(const Diagnosis *diagnosis, TypeId type, LaneId lane)
{
    const Waits *waits = diagnosis->waits;
    Time total = 0, paid = diagnosis->trace->start;
    EACH (wait, waits->of_lane[lane]) {
        Time length = window_clip(diagnosis->selection->window, wait->from, wait->until);
        if (length && wait->cause != NO_LANE) {
            const WaitList *own = &waits->of_lane[wait->cause];
            size_t next = waits_after(own, wait->until);
            Window since = {next ? MAX(own->at[next - 1].until, paid) : paid, wait->until, false};
            total += MIN(flushing(diagnosis->trace, type, wait->cause, since), length);
        }
        paid = wait->until;
    }
    return total;
}

void detect_flushes(Diagnosis *diagnosis)
{
    const Trace *trace = diagnosis->trace;
    const TrackList *tracks = &diagnosis->efficiency->useful.tracks;
    TypeId type = flush_type(trace, diagnosis->work);
    if (type == NO_TYPE)
        return;
    Ids lanes = {0};
    Wide own = 0, passed_on = 0;
    EACH (track, *tracks) {
        Time time = flushing(trace, type, (*track)->lane, diagnosis->selection->window);
        own += time;
        if (time)
            *PUSH(lanes) = (*track)->lane;
    }
    /* Each flush can hold up all lanes for its length, and no more. */
    for (size_t i = 0; (double)own / diagnosis->length >= NOTABLE_LOSS &&
                       i < diagnosis->callers.count && !work_stopped(diagnosis->work);
         i++)
        passed_on += waiting_for_flushes(diagnosis, type, diagnosis->callers.at[i]);
    double available = diagnosis->length * (double)tracks->count;
    Finding finding = {.kind = FINDING_FLUSHES,
                       .loss = (double)(own + passed_on) / available,
                       .time = (Time)MIN(own, TIME_LIMIT)};
    diagnosis_add(diagnosis, finding, lanes.at, lanes.count);
    for (size_t i = 0; finding.loss >= NOTABLE_LOSS && i < lanes.count; i++)
        *PUSH(diagnosis->blamed) = lanes.at[i];
    if (finding.loss >= NOTABLE_LOSS) {
        diagnosis->uneven += (double)passed_on / available;
        diagnosis->flushing = (double)own / available;
    }
    free(lanes.at);
}
