#include "trace/derive.h"

#include "base/sort.h"
#include "trace/events.h"
#include "trace/frames.h"
#include "trace/samples.h"

TypeId derive_type(Trace *trace, TypeId source, TypeKind kind)
{
    EACH (type, trace->types)
        if (type->origin == ORIGIN_EVENTS && type->source == source && type->kind == kind)
            return (TypeId)(type - trace->types.at);
    TypeId id = trace_add_type(trace, kind, TEXT(""));
    const Type *events = &trace->types.at[source];
    Type *made = &trace->types.at[id];
    made->name = events->name;
    made->number = events->number;
    made->meaning = events->meaning;
    made->precision = events->precision;
    made->origin = ORIGIN_EVENTS;
    made->source = source;
    made->used = made->aside = made->on_request = true;
    if (kind == KIND_STATE && events->meaning != MEANING_TEXT) {
        made->gap = trace_label(trace, events, 0);
        made->gap = made->gap ? made->gap : trace_name(trace, TEXT("Value 0"));
        trace->names.list.at[made->gap].is_gap = true;
    }
    return id;
}

typedef struct {
    Trace *trace;
    Work *work;
    Ids begun; /* the types, of which the last is in hand */
    Framer framers[MOST_JOBS];
    /* For counters, which are all made in one pass */
    Ids counters;
    uint32_t *slot_of;              /* by event type: 1 more than its counter's index */
    struct Steps *steps[MOST_JOBS]; /* by counter; all clear between lanes */
} Deriving;

/* The track that holds a lane's events of a type: its own, or one that all types share. */
static const Track *events_track(const Trace *trace, const Lane *lane, TypeId source)
{
    const Track *own = source == NO_TYPE ? NULL : tracks_find(&lane->tracks, source);
    EACH (entry, lane->tracks) {
        const Type *type = &trace->types.at[entry->type];
        if (!own && type->kind == KIND_EVENT && !type->name && !type->aside)
            return entry->track;
    }
    return own;
}

static void expect_rows(const Deriving *deriving, TypeId source)
{
    uint64_t rows = 0;
    EACH (lane, deriving->trace->lanes) {
        const Track *events = events_track(deriving->trace, lane, source);
        rows += events ? events->rows.count : 0;
    }
    work_begin(deriving->work, rows);
}

static void derive_states(void *context, size_t id, size_t worker)
{
    Deriving *deriving = context;
    Trace *trace = deriving->trace;
    Lane *lane = &trace->lanes.at[id];
    const Type *type = &trace->types.at[LAST(deriving->begun)];
    const Track *events = events_track(trace, lane, type->source);
    if (lane->dropped || (!events && !type->gap) || work_stopped(deriving->work))
        return;
    Track *states = track_new(&trace->pool, (LaneId)id, LAST(deriving->begun), FLAT_COLUMNS, 2);
    if (events)
        frames_read(&deriving->framers[worker], events, states);
    if (states->rows.count || type->gap)
        tracks_add(&lane->tracks, states);
    else
        track_free(states);
}

static bool make_states(Deriving *deriving, const Type *type)
{
    Trace *trace = deriving->trace;
    Work *work = deriving->work;
    pthread_mutex_t naming = PTHREAD_MUTEX_INITIALIZER;
    Shape *shapes = frames_shapes(trace, type);
    for (size_t worker = 0; worker < work->jobs; worker++)
        deriving->framers[worker] = (Framer){trace, work, &naming, shapes};
    expect_rows(deriving, type->source);
    work_all(work, trace->lanes.count, derive_states, deriving);
    bool fits = true;
    for (size_t worker = 0; worker < work->jobs; worker++) {
        fits &= !deriving->framers[worker].nest.too_deep;
        frames_free(&deriving->framers[worker]);
    }
    free(shapes);
    return fits;
}

typedef struct Steps {
    Track *track;
    int64_t step[COUNTER_NEGATIVE + 1]; /* the last reading */
} Steps;

/* An increase belongs to the time since the last reading; any other value holds from now on. */
static inline void add_reading(Steps *steps, bool increase, Time since, Time time,
                               const Events *events)
{
    int64_t *step = steps->step;
    bool first = step[COUNTER_START] == INT64_MIN;
    if (increase) {
        Time start = first ? since : MAX(since, step[COUNTER_START]);
        series_add(&steps->track->rows,
                   (int64_t[]){start, time - start, (int64_t)events->value, events->negative},
                   COUNTER_NEGATIVE + 1, TEXT(""));
    } else if (!first) {
        step[COUNTER_SPAN] = time - step[COUNTER_START];
        series_add(&steps->track->rows, step, COUNTER_NEGATIVE + 1, TEXT(""));
    }
    step[COUNTER_START] = time;
    step[COUNTER_VALUE] = (int64_t)events->value;
    step[COUNTER_NEGATIVE] = events->negative;
}

static Steps *start_steps(Trace *trace, Steps *steps, LaneId lane, TypeId type)
{
    if (RARELY(!steps->track))
        *steps = (Steps){track_new(&trace->pool, lane, type, COUNTER_NEGATIVE + 1, 2), {INT64_MIN}};
    return steps;
}

static void end_steps(Trace *trace, Steps *steps)
{
    if (!steps->track)
        return;
    Lane *lane = &trace->lanes.at[steps->track->lane];
    if (trace->types.at[steps->track->type].meaning != MEANING_INCREASE)
        add_reading(steps, false, 0, lane->end, &(Events){0});
    series_seal(&steps->track->rows);
    tracks_add(&lane->tracks, steps->track);
}

HOT static void read_counters(const Deriving *deriving, const Track *track, Steps *steps, Ids *met)
{
    Trace *trace = deriving->trace;
    Time since = trace->whole.from, last_reading = since;
    for (size_t row = 0; row < track->rows.count && work_step(deriving->work, row); row++) {
        Time time = series_get(&track->rows, row, EVENT_TIME);
        since = time > last_reading ? last_reading : since;
        for (Events events = events_of(trace, track, row); events_next(&events);) {
            bool increase = trace->types.at[events.type].meaning == MEANING_INCREASE;
            last_reading = increase ? time : last_reading;
            uint32_t slot = deriving->slot_of[events.type];
            if (slot && RARELY(!steps[slot - 1].track))
                *PUSH(*met) = slot - 1;
            if (slot--)
                add_reading(
                    start_steps(trace, &steps[slot], track->lane, deriving->counters.at[slot]),
                    increase, since, time, &events);
        }
    }
}

static int by_slot(const void *a, const void *b)
{
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void derive_counters(void *context, size_t id, size_t worker)
{
    Deriving *deriving = context;
    const Track *track = events_track(deriving->trace, &deriving->trace->lanes.at[id], NO_TYPE);
    if (!track || work_stopped(deriving->work))
        return;
    if (!deriving->steps[worker])
        deriving->steps[worker] = NEW(Steps, deriving->counters.count);
    Steps *steps = deriving->steps[worker];
    Ids met = {0};
    read_counters(deriving, track, steps, &met);
    SORT(met, by_slot);
    EACH (slot, met) {
        end_steps(deriving->trace, &steps[*slot]);
        steps[*slot].track = NULL;
    }
    free(met.at);
}

/* Type.level is the column of the samples. */
static void make_from_samples(Trace *trace, TypeId type, Work *work)
{
    const Series *samples = &trace->samples;
    Steps *steps = NEW(Steps, trace->lanes.count);
    work_begin(work, samples->count);
    for (size_t row = 0; row < samples->count && work_step(work, row); row++) {
        int64_t value = series_get(samples, row, trace->types.at[type].level);
        LaneId lane = (LaneId)series_get(samples, row, SAMPLE_LANE);
        if (value >= 0)
            add_reading(start_steps(trace, &steps[lane], lane, type), false, 0,
                        series_get(samples, row, SAMPLE_TIME), &(Events){.value = (uint64_t)value});
    }
    for (size_t lane = 0; lane < trace->lanes.count; lane++)
        end_steps(trace, &steps[lane]);
    free(steps);
}

static void make_type(Deriving *deriving, TypeId id)
{
    Trace *trace = deriving->trace;
    Type *type = &trace->types.at[id];
    type->ready = true;
    *PUSH(deriving->begun) = id;
    if (type->origin == ORIGIN_SAMPLES) {
        make_from_samples(trace, id, deriving->work);
    } else if (type->kind == KIND_STATE) {
        type->too_deep = !make_states(deriving, type);
    } else {
        *PUSH(deriving->counters) = id;
        deriving->slot_of[type->source] = (uint32_t)deriving->counters.count;
    }
}

static bool is_missing(const Type *type)
{
    return type->origin != ORIGIN_RECORDED && !type->ready;
}

static void take_back(Trace *trace, const Ids *types, PoolMark mark)
{
    EACH (id, *types)
        trace->types.at[*id].ready = trace->types.at[*id].too_deep = false;
    EACH (lane, trace->lanes) {
        uint32_t kept = 0;
        EACH (entry, lane->tracks) {
            if (is_missing(&trace->types.at[entry->type]))
                track_free(entry->track);
            else
                lane->tracks.at[kept++] = *entry;
        }
        lane->tracks.count = kept;
    }
    pool_rewind(&trace->pool, mark);
}

/* Returns false if it was stopped. */
static bool make_missing(Trace *trace, const TypeId *types, size_t count, Work *work)
{
    Deriving *deriving = NEW(Deriving, 1);
    deriving->trace = trace;
    deriving->work = work;
    deriving->slot_of = NEW(uint32_t, trace->types.count);
    PoolMark mark = pool_mark(&trace->pool);
    for (size_t i = 0; i < count && !work_stopped(work); i++)
        if (is_missing(&trace->types.at[types[i]]))
            make_type(deriving, types[i]);
    if (deriving->counters.count) {
        expect_rows(deriving, NO_TYPE);
        work_all(work, trace->lanes.count, derive_counters, deriving);
    }
    if (work_stopped(work))
        take_back(trace, &deriving->begun, mark);
    else if (trace->indexed)
        trace_index(trace, work);
    free(deriving->begun.at);
    free(deriving->counters.at);
    for (size_t worker = 0; worker < work->jobs; worker++)
        free(deriving->steps[worker]);
    free(deriving->slot_of);
    free(deriving);
    return !work_stopped(work);
}

bool derive_tracks(Trace *trace, const TypeId *types, size_t count, Work *work, Error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (is_missing(&trace->types.at[types[i]]) && !make_missing(trace, types, count, work))
            return work_finished(work, error);
        if (trace->types.at[types[i]].too_deep)
            return FAIL(error, ERROR_IO, "the states of '%.*s' nest deeper than the limit of %d",
                        SHOWN(trace_text(trace, trace->types.at[types[i]].name)), DEPTH_LIMIT);
    }
    return true;
}
