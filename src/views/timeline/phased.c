#include "views/timeline/phased.h"

#include "trace/derivation.h"
#include "trace/derive.h"
#include "trace/index.h"
#include "trace/innermost.h"
#include "trace/main_type.h"
#include "trace/work_tracks.h"

typedef struct {
    Derivation *derivation;
    TypeId type, source, phases, calls;
    Work *work;
} Merging;

/* A stretch of one row of one track. */
typedef struct {
    const Track *track;
    size_t row;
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

static InnermostWalk walk_of(const Trace *trace, LaneId lane, TypeId type)
{
    const Track *track = type == NO_TYPE ? NULL : trace_track(trace, lane, type);
    return track ? innermost_walk(track, trace->start, trace->end, 0)
                 : (InnermostWalk){.to = trace->end, .row = NO_ROW};
}

/* Brings the walk to the piece, which then ends no later than the walk's interval. */
static bool is_in_state(InnermostWalk *walk, Piece *piece)
{
    while (walk->to <= piece->from && innermost_next(walk)) {
    }
    piece->to = MIN(piece->to, walk->to);
    return walk->row != NO_ROW;
}

static void store(Track *track, Piece piece)
{
    if (piece.row == NO_ROW)
        return;
    int64_t values[FLAT_COLUMNS] = {[STATE_START] = piece.from,
                                    [STATE_SPAN] = piece.to - piece.from,
                                    [STATE_NAME] = state_name(piece.track, piece.row)};
    series_add(&track->rows, values, FLAT_COLUMNS, TEXT(""));
}

static bool is_anonymous(const Trace *trace, Name name)
{
    const NameInfo *info = trace_name_info(trace, name);
    return !name || info->is_gap || (info->role == ROLE_COMPUTE && !info->is_task);
}

static void merge_lane(void *context, size_t lane, size_t worker)
{
    const Merging *merging = context;
    const Trace *trace = merging->derivation->trace;
    InnermostWalk own = walk_of(trace, (LaneId)lane, merging->source),
                  phases = walk_of(trace, (LaneId)lane, merging->phases),
                  calls = walk_of(trace, (LaneId)lane, merging->calls);
    if (!own.track)
        return;
    Track *track = derivation_add_track(merging->derivation, worker, (LaneId)lane, merging->type,
                                        FLAT_COLUMNS);
    Piece open = {.row = NO_ROW, .to = trace->start};
    while (open.to < trace->end && !work_stopped(merging->work)) {
        Piece piece = {.from = open.to, .to = trace->end};
        is_in_state(&own, &piece);
        const InnermostWalk *chosen =
            is_anonymous(trace, innermost_name(&own)) && is_in_state(&phases, &piece) ? &phases
            : is_in_state(&calls, &piece)                                             ? &calls
                                                                                      : &own;
        if (chosen->track != open.track || chosen->row != open.row) {
            store(track, open);
            open = (Piece){chosen->track, chosen->row, piece.from};
        }
        open.to = piece.to;
    }
    store(track, open);
    series_seal(&track->rows);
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
    if (!derive_tracks(trace, &merging.phases, 1, work, error) ||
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
