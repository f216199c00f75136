#include "trace/phases.h"

#include "trace/phase_name.h"
#include "trace/work_tracks.h"

typedef struct {
    Derivation *derivation;
    TypeId type;
    Work *work;
    TrackList sources; /* that say when the lanes compute */
    bool outside_mpi;
    uint8_t *is_task; /* by name */
    Namers namers;
} Making;

/* A burst whose end is still to come. */
typedef struct {
    Time from, to;
    Name before; /* the call that it follows */
    Name task;   /* if it is one */
} Open;

void phases_add_type(Trace *trace)
{
    bool has_states = false, is_taken = false;
    EACH (type, trace->types) {
        has_states |= type->kind == KIND_STATE && type->used;
        is_taken |= type->used && text_is_folded(trace_text(trace, type->name), "Phase");
    }
    if (!has_states || trace->counters_only)
        return;
    trace_add_type(trace, KIND_STATE, is_taken ? TEXT("Computing phase") : TEXT("Phase"));
    Type *type = &LAST(trace->types);
    type->origin = ORIGIN_BURSTS;
    type->detail = DETAIL_SITE;
    type->used = type->only_by_name = true;
}

Ids phases_need(const Trace *trace)
{
    static const Origin NEEDED[] = {ORIGIN_MPI_EVENTS, ORIGIN_STACK_EVENTS, ORIGIN_SAMPLED_STACKS};
    Ids types = {0};
    for (size_t i = 0; i < COUNT(NEEDED); i++)
        if (trace_type_from(trace, NEEDED[i]) != NO_TYPE)
            *PUSH(types) = trace_type_from(trace, NEEDED[i]);
    return types;
}

static const Track *derived_track(const Trace *trace, LaneId lane, Origin origin)
{
    TypeId type = trace_type_from(trace, origin);
    const Track *track = type == NO_TYPE ? NULL : trace_track(trace, lane, type);
    return track && track->rows.count ? track : NULL;
}

/* A tracer that records no computing may record functions among its MPI calls. */
static const Track *stack_of(const Making *making, const Track *source)
{
    const Trace *trace = making->namers.trace;
    const Track *stack = derived_track(trace, source->lane, ORIGIN_STACK_EVENTS);
    const Type *type = trace_type(trace, source->type);
    return stack || !making->outside_mpi || type->inside_mpi ? stack : source;
}

/* Its MPI calls name a lane's states better than its own track may. */
typedef struct {
    const Track *track;
    size_t near;
} Calls;

static Name call_or_state(Calls *calls, const uint8_t *roles, Time time, Name state)
{
    if (!calls->track || roles[state] >= ROLE_MPI)
        return state;
    TrackPoint point = track_point(calls->track, time, calls->near);
    calls->near = point.row;
    bool begins =
        point.row < calls->track->rows.count && state_start(calls->track, point.row) == time;
    size_t row = begins ? point.row : point.top;
    return row == NO_ROW ? state : state_name(calls->track, row);
}

static void add_burst(Track *track, Namer *namer, const Open *open, Name after)
{
    if (open->to == open->from)
        return;
    Code code = open->task ? (Code){open->task, 0}
                           : phase_name(namer, open->from, open->to, open->before, after);
    int64_t values[FLAT_COLUMNS] = {[STATE_START] = open->from,
                                    [STATE_SPAN] = open->to - open->from,
                                    [STATE_NAME] = code.name,
                                    [STATE_DETAIL] = code.site};
    series_add(&track->rows, values, FLAT_COLUMNS, TEXT(""));
}

/* The last of the calls in the rows from `first` to `end` that take no time, or else NO_NAME. */
static Name empty_call(const Making *making, const Track *source, size_t first, size_t end,
                       bool last)
{
    Name found = NO_NAME;
    for (size_t row = first; row < end && (last || !found); row++)
        if (making->namers.roles[state_name(source, row)] >= ROLE_MPI &&
            !series_get(&source->rows, row, STATE_SPAN))
            found = state_name(source, row);
    return found;
}

static void cut_into_bursts(Making *making, const Track *source, Namer *namer, Track *track)
{
    const Trace *trace = making->namers.trace;
    const Type *type = trace_type(trace, source->type);
    const Lane *lane = &trace->lanes.at[source->lane];
    const uint8_t *roles = making->namers.roles;
    Calls calls = {derived_track(trace, source->lane, ORIGIN_MPI_EVENTS), 0};
    Open open = {0};
    InnermostWalk walk = innermost_walk(source, lane->start, lane->end, 0);
    for (size_t seen = walk.next, count = 0;
         innermost_next(&walk) && work_step(making->work, count++);) {
        Name name = innermost_name(&walk);
        /* The walk has passed over the rows that begin here, and a simulator's calls may take no
         * time at all. */
        size_t begun =
            walk.next - (walk.next > seen && state_start(source, walk.next - 1) > walk.from);
        Name first = empty_call(making, source, seen, begun, false),
             last = first ? empty_call(making, source, seen, begun, true) : NO_NAME;
        seen = begun;
        bool computes = computing_is(making->outside_mpi, type, name, (Role)roles[name]);
        Name task = computes && making->is_task[name] ? name : NO_NAME;
        if (computes && !first && !task && !open.task && open.to > open.from) {
            open.to = walk.to;
            continue;
        }
        Name shown = computes || !name ? (computes ? NO_NAME : type->gap)
                                       : call_or_state(&calls, roles, walk.from, name);
        add_burst(track, namer, &open, first ? first : shown);
        Name before = computes ? (last ? last : open.before) : shown ? shown : open.before;
        before = track->rows.count || roles[before] != ROLE_IDLE ? before : NO_NAME;
        open = (Open){walk.from, computes ? walk.to : walk.from, before, task};
    }
    add_burst(track, namer, &open,
              empty_call(making, source, walk.next - !!walk.next, source->rows.count, false));
    series_seal(&track->rows);
}

static void make_lane(void *context, size_t item, size_t worker)
{
    Making *making = context;
    const Track *source = making->sources.at[item];
    const Trace *trace = making->namers.trace;
    if (work_stopped(making->work))
        return;
    Namer namer = {.shared = &making->namers,
                   .end = trace->lanes.at[source->lane].end,
                   .stack = stack_of(making, source),
                   .samples = derived_track(trace, source->lane, ORIGIN_SAMPLED_STACKS)};
    cut_into_bursts(
        making, source, &namer,
        derivation_add_track(making->derivation, worker, source->lane, making->type, FLAT_COLUMNS));
    phase_name_free(&namer);
}

void phases_make(Derivation *derivation, TypeId type, Work *work)
{
    const Trace *trace = derivation->trace;
    size_t names = trace_name_count(trace);
    int priority;
    Making making = {
        .derivation = derivation,
        .type = type,
        .work = work,
        .outside_mpi = !computing_priority(trace, &priority),
        .is_task = NEW(uint8_t, names),
        .namers = {trace, NEW(uint8_t, names), NEW(uint8_t, names), PTHREAD_MUTEX_INITIALIZER}};
    for (Name name = 0; name < names; name++) {
        making.namers.roles[name] = (uint8_t)trace_role(trace, name);
        making.namers.unknown[name] = trace_name_info(trace, name)->is_unknown;
        making.is_task[name] = trace_name_info(trace, name)->is_task;
    }
    uint64_t rows = 0;
    EACH (lane, trace->order) {
        Track *source = trace->lanes.at[*lane].dropped ? NULL
                        : making.outside_mpi           ? mpi_track(trace, *lane)
                                                       : computing_track(trace, *lane, priority);
        if (source)
            *PUSH(making.sources) = source;
        rows += source ? source->rows.count : 0;
    }
    work_begin(work, rows);
    work_all(work, making.sources.count, make_lane, &making);
    free((void *)making.sources.at);
    free(making.is_task);
    free(making.namers.roles);
    free(making.namers.unknown);
}
