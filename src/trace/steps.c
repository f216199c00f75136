#include "trace/steps.h"

#include "trace/events.h"
#include "trace/samples.h"

enum { COLUMNS = COUNTER_NEGATIVE + 1 };

/* One counter on one lane. */
typedef struct {
    Track *track;
    int64_t last[COLUMNS]; /* reading; its start is INT64_MIN before the first */
} Steps;

/* An increase belongs to the time since the last reading; any other value holds from now on. */
static inline void add_reading(Steps *steps, bool increase, Time since, Time time,
                               const Events *events)
{
    int64_t *last = steps->last;
    bool first = last[COUNTER_START] == INT64_MIN;
    if (increase) {
        Time start = first ? since : MAX(since, last[COUNTER_START]);
        series_add(&steps->track->rows,
                   (int64_t[]){start, time - start, (int64_t)events->value, events->negative},
                   COLUMNS, TEXT(""));
    } else if (!first) {
        last[COUNTER_SPAN] = time - last[COUNTER_START];
        series_add(&steps->track->rows, last, COLUMNS, TEXT(""));
    }
    last[COUNTER_START] = time;
    last[COUNTER_VALUE] = (int64_t)events->value;
    last[COUNTER_NEGATIVE] = events->negative;
}

static Steps begin_steps(Derivation *derivation, size_t worker, LaneId lane, TypeId counter)
{
    return (Steps){derivation_add_track(derivation, worker, lane, counter, COLUMNS), {INT64_MIN}};
}

/* The last value holds until its lane ends. */
static void end_steps(const Trace *trace, Steps *steps)
{
    if (trace_type(trace, steps->track->type)->meaning != MEANING_INCREASE)
        add_reading(steps, false, 0, trace->lanes.at[steps->track->lane].end, &(Events){0});
    series_seal(&steps->track->rows);
    steps->track = NULL;
}

typedef struct {
    Derivation *derivation;
    Work *work;
    const Ids *counters;
    uint32_t *slot_of;       /* by event type: its counter's place in the list, from 1, or 0 */
    Steps *steps[MOST_JOBS]; /* by that place; none has a track between two lanes */
} Pass;

/* `met` gets the places of the counters that the lane has. */
HOT static void read_rows(const Pass *pass, size_t worker, const Track *track, Ids *met)
{
    const Trace *trace = pass->derivation->trace;
    Steps *steps = pass->steps[worker];
    Time since = trace->whole.from, last_reading = since;
    for (size_t row = 0; row < track->rows.count && work_step(pass->work, row); row++) {
        Time time = series_get(&track->rows, row, EVENT_TIME);
        since = time > last_reading ? last_reading : since;
        for (Events events = events_of(trace, track, row); events_next(&events);) {
            bool increase = trace_type(trace, events.type)->meaning == MEANING_INCREASE;
            last_reading = increase ? time : last_reading;
            uint32_t slot = pass->slot_of[events.type];
            if (slot && RARELY(!steps[slot].track)) {
                steps[slot] = begin_steps(pass->derivation, worker, track->lane,
                                          pass->counters->at[slot - 1]);
                *PUSH(*met) = slot;
            }
            if (slot)
                add_reading(&steps[slot], increase, since, time, &events);
        }
    }
}

static void read_lane(void *context, size_t lane, size_t worker)
{
    Pass *pass = context;
    const Trace *trace = pass->derivation->trace;
    const Track *track = events_track(trace, (LaneId)lane, NO_TYPE);
    if (!track || work_stopped(pass->work))
        return;
    if (!pass->steps[worker])
        pass->steps[worker] = NEW(Steps, pass->counters->count + 1);
    Ids met = {0};
    read_rows(pass, worker, track, &met);
    EACH (slot, met)
        end_steps(trace, &pass->steps[worker][*slot]);
    free(met.at);
}

void steps_from_events(Derivation *derivation, const Ids *counters, Work *work)
{
    const Trace *trace = derivation->trace;
    Pass pass = {derivation, work, counters, NEW(uint32_t, trace->types.count)};
    for (uint32_t i = 0; i < counters->count; i++)
        pass.slot_of[trace_type(trace, counters->at[i])->source] = i + 1;
    work_begin(work, events_row_count(trace, NO_TYPE));
    work_all(work, trace->lanes.count, read_lane, &pass);
    for (size_t worker = 0; worker < work->jobs; worker++)
        free(pass.steps[worker]);
    free(pass.slot_of);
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
        add_reading(&steps[lane], false, 0, series_get(samples, row, SAMPLE_TIME),
                    &(Events){.value = (uint64_t)value});
    }
    for (size_t lane = 0; lane < trace->lanes.count; lane++)
        if (steps[lane].track)
            end_steps(trace, &steps[lane]);
    free(steps);
}
