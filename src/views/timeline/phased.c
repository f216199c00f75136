#include "views/timeline/phased.h"

#include "trace/derivation.h"
#include "trace/derive.h"
#include "trace/index.h"
#include "trace/main_type.h"
#include "trace/playback.h"
#include "trace/work_tracks.h"

typedef struct {
    Derivation *derivation;
    TypeId type, source, phases, calls;
    Work *work;
} Merging;

/* A stretch of one state, which is known by its track, its depth and its end. */
typedef struct {
    const Playback *source;
    size_t depth; /* from 1; 0 where there is no state */
    Playing state;
    Time from, to;
} Piece;

bool phased_is_wanted(const Trace *trace)
{
    if (trace_type_from(trace, ORIGIN_BURSTS) == NO_TYPE || trace_is_debug_log(trace))
        return false;
    EACH (name, trace->names.list)
        if ((name->role == ROLE_COMPUTE && !name->is_task) || name->role >= ROLE_MPI)
            return true;
    return false;
}

static TypeId find_type(const Trace *trace)
{
    for (TypeId id = (TypeId)trace->types.count; id < trace_type_count(trace); id++)
        if (trace_type(trace, id)->origin == ORIGIN_PHASED)
            return id;
    return NO_TYPE;
}

TypeId phased_type(const Trace *trace)
{
    TypeId type = find_type(trace);
    return cache_readiness(trace->cache, type) == TRACKS_MADE ? type : NO_TYPE;
}

Track *phased_source(const Trace *trace, Track *track)
{
    const Type *type = trace_type(trace, track->type);
    return type->origin == ORIGIN_PHASED && !track->level
               ? trace_track(trace, track->lane, type->source)
               : track;
}

static void play(Playback *playback, const Trace *trace, LaneId lane, TypeId type)
{
    playback_begin(playback, type == NO_TYPE ? NULL : trace_track(trace, lane, type), trace->start);
}

/* What the track has from that time on, until that changes or the limit comes. */
static inline Piece piece_at(Playback *playback, Time from, Time limit)
{
    playback_skip(playback, from);
    Playing state = playback_step(playback, limit);
    return (Piece){playback, playback->playing.count, state, from, playback->now};
}

static inline void store(Track *track, const Piece *piece)
{
    int64_t values[FLAT_COLUMNS] = {[STATE_START] = piece->from,
                                    [STATE_SPAN] = piece->to - piece->from,
                                    [STATE_NAME] = piece->state.name};
    if (piece->depth)
        series_add(&track->rows, values, FLAT_COLUMNS, TEXT(""));
}

static bool is_anonymous(const Trace *trace, Name name)
{
    const NameInfo *info = trace_name_info(trace, name);
    return !name || info->is_gap || (info->role == ROLE_COMPUTE && !info->is_task);
}

typedef struct {
    Playback own, phases, calls;
} Sources;

/* A phase in place of plain computing, else a call, else the lane's own state. */
static inline Piece choose(const Trace *trace, Sources *sources, Time from)
{
    Piece own = piece_at(&sources->own, from, trace->end);
    if (is_anonymous(trace, own.state.name)) {
        Piece phase = piece_at(&sources->phases, from, own.to);
        if (phase.depth)
            return phase;
        own.to = phase.to;
    }
    Piece call = piece_at(&sources->calls, from, own.to);
    own.to = call.to;
    return call.depth ? call : own;
}

static void merge_lane(void *context, size_t lane, size_t worker)
{
    const Merging *merging = context;
    const Trace *trace = merging->derivation->trace;
    if (merging->source == NO_TYPE || !trace_track(trace, (LaneId)lane, merging->source))
        return;
    Sources sources;
    play(&sources.own, trace, (LaneId)lane, merging->source);
    play(&sources.phases, trace, (LaneId)lane, merging->phases);
    play(&sources.calls, trace, (LaneId)lane, merging->calls);
    Track *track = derivation_add_track(merging->derivation, worker, (LaneId)lane, merging->type,
                                        FLAT_COLUMNS);
    Piece open = {.to = trace->start};
    while (open.to < trace->end && !work_stopped(merging->work)) {
        Piece piece = choose(trace, &sources, open.to);
        if (piece.source != open.source || piece.depth != open.depth ||
            piece.state.end != open.state.end) {
            store(track, &open);
            open = piece;
        }
        open.to = piece.to;
    }
    store(track, &open);
    series_seal(&track->rows);
    playback_end(&sources.own);
    playback_end(&sources.phases);
    playback_end(&sources.calls);
}

static Text title_of(const Trace *trace, const Merging *merging)
{
    bool calls = merging->calls != NO_TYPE;
    EACH (lane, trace->order) {
        const Track *track = trace_track(trace, *lane, merging->source);
        if (trace->lanes.at[*lane].device)
            return TEXT("Calls and kernels");
        calls = calls ||
                (track && trace->ranks > 1 && track_has_role(trace, track, ROLE_MPI, ROLE_TO_ROOT));
    }
    return calls ? TEXT("Phases and MPI calls")
           : trace_type(trace, merging->source)->origin == ORIGIN_ACTIVITY
               ? TEXT("Tasks and states")
               : TEXT("Phases and states");
}

static TypeId add_type(const Trace *trace, TypeId source, Text title)
{
    Type type = type_new(KIND_STATE, trace_cache_name(trace, title, ROLE_NONE));
    type.origin = ORIGIN_PHASED;
    type.source = source;
    type.gap = trace_type(trace, source)->gap;
    type.priority = trace_type(trace, source)->priority;
    return trace_cache_type(trace, type);
}

/* Nested states, and activities, would be cut into pieces. */
static TypeId flat_source(const Trace *trace)
{
    if (trace->activity.type || trace->timeline_type != NO_TYPE || !phased_is_wanted(trace))
        return NO_TYPE;
    TypeId source = NO_TYPE;
    EACH (lane, trace->order) {
        const Track *track = main_type_track(trace, *lane);
        if (!track)
            continue;
        if (track->depths > 1 || trace_type(trace, track->type)->stack ||
            (source != NO_TYPE && source != track->type))
            return NO_TYPE;
        source = track->type;
    }
    return source;
}

Text phased_title(const Trace *trace)
{
    Merging merging = {.source = flat_source(trace),
                       .calls = trace_type_from(trace, ORIGIN_MPI_EVENTS)};
    return merging.source == NO_TYPE ? TEXT("") : title_of(trace, &merging);
}

bool phased_select(Ids *types, const Trace *trace, const char *title, Work *work, Error *error)
{
    if (!title || !*title || !text_is_folded(phased_title(trace), title) ||
        (phased_type(trace) == NO_TYPE && !phased_make(trace, flat_source(trace), work, error)))
        return false;
    *PUSH(*types) = phased_type(trace);
    *error = (Error){0};
    return true;
}

bool phased_make(const Trace *trace, TypeId source, Work *work, Error *error)
{
    Merging merging = {.type = find_type(trace),
                       .source = source,
                       .phases = trace_type_from(trace, ORIGIN_BURSTS),
                       .calls = trace_type_from(trace, ORIGIN_MPI_EVENTS),
                       .work = work};
    /* The browser shows the stack below the timeline, and leaves it as many rows as it is deep. */
    TypeId stack = trace_type_from(trace, ORIGIN_STACK_EVENTS);
    if (!derive_tracks(trace, &merging.phases, 1, work, error) ||
        !derive_tracks(trace, &stack, stack != NO_TYPE, work, error) ||
        !derive_tracks(trace, &merging.calls, merging.calls != NO_TYPE, work, error))
        return false;
    if (merging.type == NO_TYPE)
        merging.type = add_type(trace, source, title_of(trace, &merging));
    merging.derivation = derivation_begin(trace);
    work_each(work, trace->lanes.count, merge_lane, &merging);
    if (derivation_end(merging.derivation, work))
        cache_set_readiness(trace->cache, merging.type, TRACKS_MADE);
    if (trace->cache->indexed)
        index_all_tracks(trace, work);
    return work_finished(work, error);
}
