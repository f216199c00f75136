#include "views/timeline/subject.h"

#include "trace/derive.h"
#include "trace/main_type.h"
#include "trace/united.h"
#include "views/timeline/phased.h"

static bool choose_types(Timeline *timeline)
{
    Scope *scope = timeline->scope;
    const Trace *trace = scope->trace;
    TypeId samples = trace_type_from(trace, ORIGIN_SAMPLES), activity = trace->activity.type;
    if (scope->request.type) {
        if (!scope_types(scope, KIND_STATE, &timeline->types))
            return false;
    } else if (trace->timeline_type != NO_TYPE) {
        TypeId made = derive_states(trace, trace->timeline_type);
        *PUSH(timeline->types) = made;
    } else if (activity && !subject_is_by_cpu(scope) &&
               timeline_affords(timeline, cache_readiness(trace->cache, activity))) {
        *PUSH(timeline->types) = activity;
    }
    return derive_tracks(trace, timeline->types.at, timeline->types.count, scope->work,
                         scope->error) &&
           derive_tracks(trace, &samples, samples != NO_TYPE, scope->work, scope->error);
}

static Track *track_of(const Timeline *timeline, LaneId lane)
{
    const Trace *trace = timeline->scope->trace;
    Track *track = timeline->types.count ? NULL : main_type_track(trace, lane);
    EACH (type, timeline->types)
        track = track ? track : trace_track(trace, lane, *type);
    return track;
}

/* Of all lanes, so that the phased type does not depend on the selection. */
static TypeId main_source(const Timeline *timeline)
{
    const Trace *trace = timeline->scope->trace;
    TypeId best = NO_TYPE;
    EACH (lane, trace->order) {
        const Track *track = track_of(timeline, *lane);
        best = track && main_type_prefers(trace, track->type, best) ? track->type : best;
    }
    return best;
}

/* A stack of functions names the code itself. */
static bool take_phased(Timeline *timeline)
{
    Scope *scope = timeline->scope;
    const Trace *trace = scope->trace;
    if (phased_type(trace) == NO_TYPE) {
        TypeId source = phased_is_wanted(trace) ? main_source(timeline) : NO_TYPE;
        if (source == NO_TYPE || trace_type(trace, source)->stack ||
            !timeline_affords(timeline, false))
            return true;
        /* Frames that nest too deeply have no phases, and the states can still be drawn. */
        if (!phased_make(trace, source, scope->work, &(Error){0}))
            return work_finished(scope->work, scope->error);
    }
    TypeId type = phased_type(trace);
    EACH (track, timeline->tracks) {
        Track *phased = trace_track(trace, (*track)->lane, type);
        if (phased && (*track)->type == trace_type(trace, type)->source)
            *track = phased;
    }
    return true;
}

bool subject_is_by_cpu(const Scope *scope)
{
    return scope->request.by && strcmp(scope->request.by->text, "cpu") == 0;
}

/* Where a CPU has several states at once, threads that wait have kept its number, and only
 * computing tells who has it. */
static bool take_cpus(Timeline *timeline)
{
    Scope *scope = timeline->scope;
    const Trace *trace = scope->trace;
    bool numbered = true;
    EACH (track, timeline->tracks)
        numbered &= trace_type(trace, (*track)->type)->detail == DETAIL_CPU;
    const United *cpus =
        numbered ? united_by_cpu(trace, &timeline->tracks, false, scope->work) : NULL;
    if (cpus && cpus->overlap) {
        cpus = united_by_cpu(trace, &timeline->tracks, true, scope->work);
        timeline->picture->note = TEXT("Threads share CPUs, so only their computing is shown.");
    }
    if (!cpus || !cpus->tracks.count)
        return work_finished(scope->work, scope->error) &&
               FAIL(scope->error, ERROR_USAGE, "these states name no CPU; use --by lane");
    timeline->tracks.count = 0;
    EACH (track, cpus->tracks)
        *PUSH(timeline->tracks) = *track;
    return true;
}

bool subject_choose(Timeline *timeline)
{
    const Scope *scope = timeline->scope;
    if (!choose_types(timeline))
        return false;
    EACH (lane, scope->selection.lanes) {
        Track *track = track_of(timeline, *lane);
        if (track)
            *PUSH(timeline->tracks) = track;
    }
    return subject_is_by_cpu(scope) ? take_cpus(timeline)
                                    : scope->request.type || take_phased(timeline);
}
