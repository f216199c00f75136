#include "trace/phases.h"

#include "trace/frames.h"
#include "trace/phase_name.h"
#include "trace/work_tracks.h"

typedef struct {
    Derivation *derivation;
    TypeId type;
    Work *work;
    TrackList sources; /* that say when the lanes compute */
    bool outside_mpi;
    TypeId calls, stack, samples; /* each may be NO_TYPE */
    uint8_t *is_task;             /* by name */
    Namers namers;
    Framer *framers; /* by worker, if the callers are read from the events */
} Making;

/* A burst whose end is still to come. */
typedef struct {
    Time from, to;
    Neighbour before; /* the call that it follows */
    Name task;        /* if it is one */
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

static bool reads_callers(const Trace *trace)
{
    TypeId stack = function_stack_type(trace);
    return stack != NO_TYPE && trace_type(trace, stack)->origin == ORIGIN_STACK_EVENTS &&
           has_only_callers(trace);
}

Ids phases_need(const Trace *trace)
{
    const TypeId needed[] = {trace_type_from(trace, ORIGIN_MPI_EVENTS),
                             reads_callers(trace) ? NO_TYPE : function_stack_type(trace),
                             trace_type_from(trace, ORIGIN_SAMPLED_STACKS)};
    Ids types = {0};
    for (size_t i = 0; i < COUNT(needed); i++)
        if (needed[i] != NO_TYPE)
            *PUSH(types) = needed[i];
    return types;
}

static const Track *filled_track(const Trace *trace, LaneId lane, TypeId type)
{
    const Track *track = type == NO_TYPE ? NULL : trace_track(trace, lane, type);
    return track && track->rows.count ? track : NULL;
}

/* A tracer that records no computing may record functions among its MPI calls. */
static const Track *stack_of(const Making *making, const Track *source)
{
    const Trace *trace = making->namers.trace;
    if (making->framers)
        return NULL;
    const Track *stack = filled_track(trace, source->lane, making->stack);
    const Type *type = trace_type(trace, source->type);
    return stack || !making->outside_mpi || type->inside_mpi ? stack : source;
}

static inline void add_burst(Track *track, Namer *namer, const Open *open, Neighbour after)
{
    if (open->to == open->from)
        return;
    Code code = open->task ? (Code){open->task, 0}
                           : phase_name(namer, open->from, open->to, &open->before, &after);
    int64_t values[FLAT_COLUMNS] = {[STATE_START] = open->from,
                                    [STATE_SPAN] = open->to - open->from,
                                    [STATE_NAME] = code.name,
                                    [STATE_DETAIL] = code.site};
    series_add(&track->rows, values, FLAT_COLUMNS, TEXT(""));
}

/* A simulator's calls may take no time at all. */
typedef struct {
    Name first, last; /* NO_NAME if there are none */
} EmptyCalls;

/* Among the states that begin now. */
static inline EmptyCalls take_empty_calls(Playback *playback, const uint8_t *roles)
{
    EmptyCalls calls = {0};
    for (Time start = playback->next_start; start <= playback->now; start = playback->next_start) {
        const Playing *state = playback_take(playback);
        if (state->end == start && roles[state->name] >= ROLE_MPI)
            calls = (EmptyCalls){calls.first ? calls.first : state->name, state->name};
    }
    return calls;
}

static void cut_into_bursts(Making *making, Playback *source, Namer *namer, Track *track)
{
    const Type *type = trace_type(making->namers.trace, source->track->type);
    const uint8_t *roles = making->namers.roles;
    Open open = {0};
    for (size_t count = 0; source->now < namer->end && work_step(making->work, count); count++) {
        Time from = source->now;
        EmptyCalls empty = take_empty_calls(source, roles);
        Name name = playback_step(source, namer->end).name;
        bool computes = computing_is(making->outside_mpi, type, name, (Role)roles[name]);
        Name task = computes && making->is_task[name] ? name : NO_NAME;
        if (computes && !empty.first && !task && !open.task && open.to > open.from) {
            open.to = source->now;
            continue;
        }
        Neighbour shown = {computes ? NO_NAME
                           : name   ? name
                                    : type->gap,
                           !computes && name && roles[name] < ROLE_MPI, from};
        add_burst(track, namer, &open, empty.first ? (Neighbour){empty.first} : shown);
        if (computes && empty.last)
            open.before = (Neighbour){empty.last};
        else if (shown.name)
            open.before = (Neighbour){shown.name, shown.may_be_call, from};
        if (!track->rows.count && roles[phase_name_neighbour(namer, &open.before)] == ROLE_IDLE)
            open.before = (Neighbour){NO_NAME};
        open.from = from;
        open.to = computes ? source->now : from;
        open.task = task;
    }
    if (!work_stopped(making->work))
        add_burst(track, namer, &open, (Neighbour){take_empty_calls(source, roles).first});
    series_seal(&track->rows);
}

static void make_lane(void *context, size_t item, size_t worker)
{
    Making *making = context;
    const Track *source = making->sources.at[item];
    const Trace *trace = making->namers.trace;
    if (work_stopped(making->work))
        return;
    const Lane *lane = &trace->lanes.at[source->lane];
    Namer namer = {.shared = &making->namers,
                   .calls = filled_track(trace, source->lane, making->calls),
                   .end = lane->end};
    namer.callers.rows.track = making->framers ? events_track(trace, source->lane, NO_TYPE) : NULL;
    namer.framer = namer.callers.rows.track ? &making->framers[worker] : NULL;
    Playback playback;
    playback_begin(&playback, source, lane->start);
    playback_begin(&namer.stack, stack_of(making, source), lane->start);
    playback_begin(&namer.samples, filled_track(trace, source->lane, making->samples), lane->start);
    cut_into_bursts(
        making, &playback, &namer,
        derivation_add_track(making->derivation, worker, source->lane, making->type, FLAT_COLUMNS));
    playback_end(&playback);
    phase_name_free(&namer);
}

void phases_make(Derivation *derivation, TypeId type, Work *work)
{
    const Trace *trace = derivation->trace;
    size_t names = trace_name_count(trace);
    int priority;
    Making making = {.derivation = derivation,
                     .type = type,
                     .work = work,
                     .outside_mpi = !computing_priority(trace, &priority),
                     .calls = trace_type_from(trace, ORIGIN_MPI_EVENTS),
                     .stack = function_stack_type(trace),
                     .samples = trace_type_from(trace, ORIGIN_SAMPLED_STACKS),
                     .is_task = NEW(uint8_t, names),
                     .namers = {trace, names, NEW(uint8_t, names), NEW(uint8_t, names),
                                PTHREAD_MUTEX_INITIALIZER}};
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
    if (reads_callers(trace))
        making.framers =
            frames_begin(trace, trace_type(trace, making.stack), &making.namers.naming, work);
    work_begin(work, rows);
    work_all(work, making.sources.count, make_lane, &making);
    if (making.framers)
        frames_end(making.framers, work);
    free((void *)making.sources.at);
    free(making.is_task);
    free(making.namers.roles);
    free(making.namers.unknown);
}
