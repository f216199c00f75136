#include "analysis/main_part.h"

#include "analysis/useful.h"
#include "query/select.h"
#include "trace/activity.h"
#include "trace/main_type.h"

/* A program turns tracing off soon after MPI_Init, but not at once. So tracing is off "at an end"
 * if what is traced outside that time is this many times shorter than what lies inside. */
enum { SLIVER = 100 };

#define NEVER INT64_MAX

/* What one lane, or all lanes of a rank, say. */
typedef struct {
    LaneId first_lane;
    bool calls_mpi;
    Time initialised, finalising; /* or NEVER */
} Life;

typedef ARRAY(Life) Lives;

static Role role_at(const Trace *trace, const Track *track, size_t row)
{
    return trace_role(trace, state_name(track, row));
}

/* No data moves before MPI_Init, so the search ends at the first call that moves any. */
static Time end_of_init(const Trace *trace, const Track *calls)
{
    if (trace_type(trace, calls->type)->after_init && calls->rows.count)
        return state_start(calls, 0);
    for (size_t row = 0; row < calls->rows.count && role_at(trace, calls, row) < ROLE_SEND; row++)
        if (role_at(trace, calls, row) == ROLE_INIT)
            return state_status(calls, row) == STATUS_OPEN ? NEVER : state_end(calls, row);
    return NEVER;
}

/* Nor does any move after MPI_Finalize, though some may inside it. */
static Time start_of_finalize(const Trace *trace, const Track *calls)
{
    size_t after = calls->rows.count;
    while (after && role_at(trace, calls, after - 1) < ROLE_SEND &&
           role_at(trace, calls, after - 1) != ROLE_FINALIZE)
        after--;
    Time start = NEVER;
    for (size_t row = after ? after - 1 : NO_ROW; row != NO_ROW; row = state_parent(calls, row))
        if (role_at(trace, calls, row) == ROLE_FINALIZE)
            start = state_start(calls, row);
    return start;
}

typedef struct {
    const Trace *trace;
    Life *lives; /* by place in the trace's order */
} Reading;

static void read_lane(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Reading *reading = context;
    const Trace *trace = reading->trace;
    LaneId lane = trace->order.at[item];
    const Track *calls = mpi_track(trace, lane);
    reading->lives[item] = (Life){lane, calls, calls ? end_of_init(trace, calls) : NEVER,
                                  calls ? start_of_finalize(trace, calls) : NEVER};
}

static void join(Life *rank, const Life *lane)
{
    rank->first_lane = rank->calls_mpi ? rank->first_lane : lane->first_lane;
    rank->calls_mpi = true;
    rank->initialised = MIN(rank->initialised, lane->initialised);
    if (rank->finalising == NEVER ||
        (lane->finalising != NEVER && lane->finalising > rank->finalising))
        rank->finalising = lane->finalising;
}

/* One for each rank that calls MPI. A lane without a rank counts as one. */
static Lives lives_of_ranks(const Trace *trace, Work *work)
{
    Reading reading = {trace, NEW(Life, trace->order.count)};
    work_each(work, trace->order.count, read_lane, &reading);
    Lives ranks = {0};
    Dict places = {0};
    for (const Life *life = reading.lives; life < reading.lives + trace->order.count; life++) {
        if (!life->calls_mpi)
            continue;
        int32_t rank = trace->lanes.at[life->first_lane].rank;
        uint64_t *place = dict_put(&places, 0, KEY(rank));
        if (*place && rank != NO_RANK) {
            join(&ranks.at[*place - 1], life);
        } else {
            *PUSH(ranks) = *life;
            *place = ranks.count;
        }
    }
    dict_free(&places);
    free(reading.lives);
    return ranks;
}

static Window between_init_and_finalize(const Trace *trace, const Lives *ranks, Window whole)
{
    ARRAY(Time) starts = {0};
    Dict places = {0}; /* in that, plus one, by application; a damaged line may name any */
    Window part = {whole.to, whole.from};
    EACH (rank, *ranks) {
        uint64_t *place = dict_put(&places, 0, KEY(trace->lanes.at[rank->first_lane].application));
        if (!*place) {
            *PUSH(starts) = whole.from;
            *place = starts.count;
        }
        if (rank->initialised != NEVER)
            starts.at[*place - 1] = MAX(starts.at[*place - 1], rank->initialised);
        part.to = MAX(part.to, MIN(rank->finalising, whole.to));
    }
    EACH (start, starts)
        part.from = MIN(part.from, *start);
    dict_free(&places);
    free(starts.at);
    return part.from < part.to ? part : whole;
}

static bool is_off(const Trace *trace, const Track *states, size_t row)
{
    return row < states->rows.count && role_at(trace, states, row) == ROLE_UNOBSERVED;
}

/* The first time with tracing off that begins by `limit`, going by `step` from the row. It is empty
 * if there is none. */
static Window nearest_off(const Trace *trace, const Track *states, size_t row, int step, Time limit)
{
    for (; row < states->rows.count && !is_off(trace, states, row); row += (size_t)step)
        if (step > 0 ? state_start(states, row) > limit : state_end(states, row) < limit)
            return (Window){0};
    Window off = {INT64_MAX, INT64_MIN};
    /* Only a type that names its gaps has a state for all that is traced. */
    bool has_all = trace_type(trace, states->type)->gap;
    for (; is_off(trace, states, row) &&
           (has_all || off.from > off.to ||
            (state_start(states, row) <= off.to && state_end(states, row) >= off.from));
         row += (size_t)step)
        off =
            (Window){MIN(off.from, state_start(states, row)), MAX(off.to, state_end(states, row))};
    return off.from < off.to ? off : (Window){0};
}

/* What the lane traces of the part. It is empty if that is only slivers at the ends. */
static Window traced_part(const Trace *trace, const Track *states, Window part)
{
    Time sliver = (part.to - part.from) / SLIVER;
    size_t first = series_find(&states->rows, part.from), end = series_find(&states->rows, part.to);
    Window early = nearest_off(trace, states, first - !!first, 1, part.from + sliver),
           late = nearest_off(trace, states, end - 1, -1, part.to - sliver), traced = part;
    Time before = MAX(early.from - part.from, 0), after = MAX(part.to - late.to, 0);
    if (early.from < early.to && before < early.to - early.from &&
        before <= (part.to - early.to) / SLIVER)
        traced.from = MAX(early.to, part.from);
    if (late.from < late.to && after < late.to - late.from &&
        after <= (late.from - part.from) / SLIVER)
        traced.to = MIN(late.from, part.to);
    bool only_slivers = early.from < early.to && early.from == late.from &&
                        traced.from == part.from && traced.to == part.to;
    return only_slivers ? (Window){0} : traced;
}

/* The states that say when tracing is off: a layer of their own, or else the main ones. */
static const Track *switches_of(const Trace *trace, LaneId lane)
{
    const ActivityPlan *plan = &trace->activity;
    const Track *first = plan->splits_calls && plan->layers.count
                             ? trace_track(trace, lane, plan->layers.at->type)
                             : NULL;
    bool is_own =
        first && trace_type(trace, first->type)->kind == KIND_STATE && is_off(trace, first, 0);
    return is_own ? first : main_type_track(trace, lane);
}

/* From when every rank is traced, until the last ceases to be. */
static Window less_tracing_off(const Trace *trace, const Lives *ranks, Window part, Work *work)
{
    Window traced = {part.from, part.from};
    for (size_t i = 0; i < ranks->count && !work_stopped(work); i++) {
        const Track *states = switches_of(trace, ranks->at[i].first_lane);
        Window own = states ? traced_part(trace, states, part) : part;
        if (own.from < own.to)
            traced = (Window){MAX(traced.from, own.from), MAX(traced.to, own.to)};
    }
    return traced.from < traced.to ? traced : part;
}

/* A profiler of steps takes a while to start and to stop, and records nothing meanwhile. */
static Window less_profiler(const Trace *trace, Window part)
{
    Window recorded = {part.to, part.from};
    EACH (lane, trace->order)
        EACH (layer, trace->activity.layers)
            if (trace_track(trace, *lane, layer->type))
                activity_widen(&recorded, trace_track(trace, *lane, layer->type));
    return recorded.from < recorded.to ? recorded : part;
}

bool main_part_is_special(const Trace *trace)
{
    EACH (type, trace->types)
        if (type->after_init)
            return true;
    return trace->activity.splits_calls || trace->noted_main.from < trace->noted_main.to;
}

bool main_part_of(const Trace *trace, Work *work, Window *window, Error *error)
{
    Cache *cache = trace->cache;
    if (!cache->has_main_part) {
        if (!mpi_prepare(trace, work, error))
            return false;
        Lives ranks = lives_of_ranks(trace, work);
        Window part = between_init_and_finalize(trace, &ranks, select_window(trace, &(Period){0}));
        part = less_tracing_off(trace, &ranks, part, work);
        part = trace->activity.pools_threads ? less_profiler(trace, part) : part;
        if (window_clip(trace->noted_main, trace->kept.from, trace->kept.to))
            part = trace->noted_main;
        free(ranks.at);
        if (!work_finished(work, error))
            return false;
        cache->main_part = trace_clip(trace, part.from, part.to);
        cache->has_main_part = true;
    }
    *window = cache->main_part;
    return true;
}
