#include "trace/steps.h"

#include "trace/events.h"
#include "trace/samples.h"
#include "trace/set_clock.h"

enum { COLUMNS = COUNTER_NEGATIVE + 1 };
_Static_assert((int)COLUMNS == TWIN_COLUMNS, "the counters of a set are twins");

typedef ARRAY(Series *) Twins;

/* One counter on one lane. */
typedef struct {
    Track *track;
    int64_t last[COLUMNS]; /* reading; its start is INT64_MIN before the first */
    Time restart;          /* of a total: when the set of its last reading was switched on */
} Steps;

static inline void add_step(Steps *steps, Time from, Time to, uint64_t value, bool negative)
{
    series_add(&steps->track->rows, (int64_t[]){from, to - from, (int64_t)value, negative}, COLUMNS,
               TEXT(""));
}

static inline bool is_first(const Steps *steps)
{
    return steps->last[COUNTER_START] == INT64_MIN;
}

static inline void remember(Steps *steps, Time time, uint64_t value, bool negative)
{
    steps->last[COUNTER_START] = time;
    steps->last[COUNTER_VALUE] = (int64_t)value;
    steps->last[COUNTER_NEGATIVE] = negative;
}

/* A level holds from now on, which ends the step of the one before. */
static inline void add_level(Steps *steps, Time time, uint64_t value, bool negative)
{
    const int64_t *last = steps->last;
    if (!is_first(steps))
        add_step(steps, last[COUNTER_START], time, (uint64_t)last[COUNTER_VALUE],
                 last[COUNTER_NEGATIVE]);
    remember(steps, time, value, negative);
}

/* A total starts again with its set. Without the start, as in a cut, its first reading holds time
 * that the trace does not, and is only what the next is compared with. */
static void add_total(Steps *steps, const SetClock *clock, Time time, uint64_t value)
{
    uint64_t before = (uint64_t)steps->last[COUNTER_VALUE];
    if (is_first(steps) || steps->restart != clock->switched) {
        bool counted = clock->switched != INT64_MIN && clock->switched < time;
        add_step(steps, counted ? clock->switched : time, time, counted ? value : 0, false);
    } else {
        add_step(steps, steps->last[COUNTER_START], time, value >= before ? value - before : value,
                 false);
    }
    steps->restart = clock->switched;
    remember(steps, time, value, false);
}

static Steps begin_steps(Derivation *derivation, size_t worker, LaneId lane, TypeId counter)
{
    return (Steps){derivation_add_track(derivation, worker, lane, counter, COLUMNS), {INT64_MIN}};
}

/* The last value holds until its lane ends. */
static void end_steps(const Trace *trace, Steps *steps)
{
    if (trace_type(trace, steps->track->type)->meaning != MEANING_INCREASE)
        add_level(steps, trace->lanes.at[steps->track->lane].end, 0, false);
    series_seal(&steps->track->rows);
    steps->track = NULL;
}

typedef struct {
    Derivation *derivation;
    Work *work;
    const Ids *counters;
    uint32_t *slot_of;         /* by event type: its counter's place in the list, from 1, or 0 */
    uint8_t *meanings;         /* by event type */
    uint8_t *shapes;           /* by list: whether it has an event that matters here */
    Steps *steps[MOST_JOBS];   /* by that place; none has a track between two lanes */
    Series **twins[MOST_JOBS]; /* by event type: a short cut to the lane's rows of an increase */
    SetClock clocks[MOST_JOBS];
} Pass;

static void pack_full(Twins *full)
{
    series_pack_twins(full->at, full->count);
    full->count = 0;
}

/* A block is packed only when the next row comes, so that all of its set are full by then. */
static inline void add_increase(Series *rows, Twins *full, const SetClock *clock,
                                const Events *events)
{
    if (RARELY(rows->count % BLOCK_ROWS == 0) && series_is_full(rows))
        pack_full(full);
    series_add_twin(rows, (int64_t[]){clock->since, clock->time - clock->since,
                                      (int64_t)events->value, events->negative});
    if (RARELY(rows->count % BLOCK_ROWS == 0))
        *PUSH(*full) = rows;
}

static inline void add_reading(const Trace *trace, Steps *steps, const SetClock *clock, Time time,
                               const Events *events)
{
    Meaning meaning = trace_type(trace, events->type)->meaning;
    if (meaning == MEANING_OWN_INCREASE) {
        add_step(steps, is_first(steps) ? MIN(trace->whole.from, time) : steps->last[COUNTER_START],
                 time, events->value, events->negative);
        remember(steps, time, events->value, events->negative);
    } else if (meaning == MEANING_TOTAL) {
        add_total(steps, clock, time, events->value);
    } else {
        add_level(steps, time, events->value, events->negative);
    }
}

/* `met` gets the places of the counters that the lane has. */
HOT static void read_rows(Pass *pass, size_t worker, const Track *track, Ids *met)
{
    const Trace *trace = pass->derivation->trace;
    Steps *steps = pass->steps[worker];
    Series **twins = pass->twins[worker];
    SetClock clock = pass->clocks[worker];
    EventRows rows = {track};
    Twins full = {0};
    set_clock_start(&clock, trace);
    for (size_t row = 0; row < track->rows.count && work_step(pass->work, row); row++) {
        size_t at = event_rows_seek(&rows, row);
        Time time = rows.times[at];
        if (!pass->shapes[rows.shapes[at]])
            continue;
        for (Events events = events_in(trace, rows.shapes[at], event_rows_bytes(&rows, at));
             events_next(&events);) {
            if (twins[events.type]) {
                set_clock_see(&clock, MEANING_INCREASE, events.type, time);
                add_increase(twins[events.type], &full, &clock, &events);
                continue;
            }
            Meaning meaning = pass->meanings[events.type];
            set_clock_see(&clock, meaning, events.type, time);
            uint32_t slot = pass->slot_of[events.type];
            if (slot && RARELY(!steps[slot].track)) {
                steps[slot] = begin_steps(pass->derivation, worker, track->lane,
                                          pass->counters->at[slot - 1]);
                twins[events.type] = meaning == MEANING_INCREASE ? &steps[slot].track->rows : NULL;
                *PUSH(*met) = slot;
            }
            if (twins[events.type])
                add_increase(twins[events.type], &full, &clock, &events);
            else if (slot)
                add_reading(trace, &steps[slot], &clock, time, &events);
        }
    }
    pass->clocks[worker] = clock;
    pack_full(&full);
    free((void *)full.at);
}

static void read_lane(void *context, size_t lane, size_t worker)
{
    Pass *pass = context;
    const Trace *trace = pass->derivation->trace;
    const Track *track = events_track(trace, (LaneId)lane, NO_TYPE);
    if (!track || work_stopped(pass->work))
        return;
    if (!pass->steps[worker]) {
        pass->steps[worker] = NEW(Steps, pass->counters->count + 1);
        pass->twins[worker] = NEW(Series *, trace->types.count);
    }
    Ids met = {0};
    read_rows(pass, worker, track, &met);
    EACH (slot, met) {
        end_steps(trace, &pass->steps[worker][*slot]);
        pass->twins[worker][trace_type(trace, pass->counters->at[*slot - 1])->source] = NULL;
    }
    free(met.at);
}

void steps_from_events(Derivation *derivation, const Ids *counters, LaneId only, Work *work)
{
    const Trace *trace = derivation->trace;
    Pass pass = {derivation, work, counters, NEW(uint32_t, trace->types.count)};
    uint64_t meanings = MEANING_BIT(MEANING_INCREASE) | MEANING_BIT(MEANING_COUNTER_SET);
    for (uint32_t i = 0; i < counters->count; i++) {
        TypeId source = trace_type(trace, counters->at[i])->source;
        pass.slot_of[source] = i + 1;
        meanings |= MEANING_BIT(trace_type(trace, source)->meaning);
    }
    pass.meanings = events_meanings(trace);
    pass.shapes = events_shapes_with(trace, meanings);
    work_begin(work, events_row_count(trace, NO_TYPE));
    if (only == NO_LANE)
        work_all(work, trace->lanes.count, read_lane, &pass);
    else
        read_lane(&pass, only, 0);
    for (size_t worker = 0; worker < work->jobs; worker++) {
        free(pass.steps[worker]);
        free((void *)pass.twins[worker]);
        set_clock_free(&pass.clocks[worker]);
    }
    free(pass.slot_of);
    free(pass.meanings);
    free(pass.shapes);
}

void steps_from_samples(Derivation *derivation, TypeId counter, Work *work)
{
    const Trace *trace = derivation->trace;
    const Series *samples = &trace->samples;
    int column = trace_type(trace, counter)->sample_column;
    Steps *steps = NEW(Steps, trace->lanes.count);
    work_begin(work, samples->count);
    for (size_t row = 0; row < samples->count && work_step(work, row); row++) {
        int64_t value = series_get(samples, row, column);
        LaneId lane = (LaneId)series_get(samples, row, SAMPLE_LANE);
        if (value < 0)
            continue;
        if (!steps[lane].track)
            steps[lane] = begin_steps(derivation, 0, lane, counter);
        add_level(&steps[lane], series_get(samples, row, SAMPLE_TIME), (uint64_t)value, false);
    }
    for (size_t lane = 0; lane < trace->lanes.count; lane++)
        if (steps[lane].track)
            end_steps(trace, &steps[lane]);
    free(steps);
}
