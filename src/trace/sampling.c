#include "trace/sampling.h"

#include "base/sort.h"

/* The period is a setting of the run, so a lane's first gaps tell it. With its jitter, a gap is at
 * most two periods. */
enum { FEWEST_GAPS = 8, MOST_GAPS = 1000, LONGEST_PERIODS = 3 };

typedef ARRAY(Time) Times;

static inline bool begins_sample(const Events *events)
{
    const Type *type = trace_type(events->trace, events->type);
    return type->meaning == MEANING_SAMPLE && type->caller_depth == 1 && events->value;
}

static int by_length(const void *a, const void *b)
{
    return ORDER(*(const Time *)a, *(const Time *)b);
}

/* Frees the times. */
static Time take_median(Times *times)
{
    SORT(*times, by_length);
    Time median = times->count ? times->at[(times->count - 1) / 2] : 0;
    free(times->at);
    return median;
}

typedef struct {
    const Trace *trace;
    Work *work;
    uint8_t *sampled; /* by list */
    Time *periods;    /* by lane */
    uint8_t *sure;    /* by lane: it has enough samples to tell */
} Survey;

static void survey_lane(void *context, size_t lane, size_t worker)
{
    (void)worker;
    const Survey *survey = context;
    const Track *track = events_track(survey->trace, (LaneId)lane, NO_TYPE);
    Times gaps = {0};
    Time last = INT64_MAX;
    for (size_t row = 0;
         track && row < track->rows.count && gaps.count < MOST_GAPS && !work_stopped(survey->work);
         row++) {
        if (!survey->sampled[series_get(&track->rows, row, EVENT_SHAPE)])
            continue;
        Time time = series_get(&track->rows, row, EVENT_TIME);
        for (Events events = events_of(survey->trace, track, row); events_next(&events);) {
            if (begins_sample(&events) && time > last)
                *PUSH(gaps) = time - last;
            last = begins_sample(&events) ? time : last;
        }
    }
    survey->sure[lane] = gaps.count >= FEWEST_GAPS;
    survey->periods[lane] = take_median(&gaps);
}

Time *sampling_periods(const Trace *trace, Work *work)
{
    size_t lanes = trace->lanes.count;
    Survey survey = {trace, work, events_shapes_with(trace, MEANING_BIT(MEANING_SAMPLE)),
                     NEW(Time, lanes), NEW(uint8_t, lanes)};
    work_each(work, lanes, survey_lane, &survey);
    Times sure = {0};
    for (size_t lane = 0; lane < lanes; lane++)
        if (survey.sure[lane])
            *PUSH(sure) = survey.periods[lane];
    Time usual = take_median(&sure);
    for (size_t lane = 0; usual && lane < lanes; lane++)
        survey.periods[lane] = survey.sure[lane] ? survey.periods[lane] : usual;
    free(survey.sampled);
    free(survey.sure);
    return survey.periods;
}

typedef struct {
    Framer *framer;
    Time period;
    Snapshot stack; /* of the last sample, until the rest of its events have come */
    Time time;      /* of that sample */
    Time length;    /* what it stands for */
    Time in_mpi;    /* in the calls that have ended since */
    Time entered;   /* the MPI call under way; NO_CALL if there is none, or it was sampled */
} Sampler;

#define NO_CALL INT64_MAX

static void end_sample(Sampler *sampler)
{
    Nest *nest = &sampler->framer->nest;
    for (const Named *frame = sampler->stack.at + sampler->stack.levels; frame > sampler->stack.at;
         frame--)
        if (frame->name)
            nest_push(nest, &(Entry){sampler->time - sampler->length, frame->name, 0, frame->site,
                                     FLAG_SAMPLED});
    nest_reset(nest, sampler->time);
    sampler->stack.levels = 0;
}

static void begin_sample(Sampler *sampler, Time time)
{
    end_sample(sampler);
    Time length = MAX(time - sampler->time - sampler->in_mpi, 0);
    bool paused = sampler->period && length / LONGEST_PERIODS > sampler->period;
    sampler->length = paused ? sampler->period : length;
    sampler->time = time;
    sampler->in_mpi = 0;
    sampler->entered = NO_CALL;
}

static inline void read_event(Sampler *sampler, const Events *events, Time time)
{
    Meaning meaning = trace_type(events->trace, events->type)->meaning;
    if (meaning == MEANING_MPI_CALL) {
        sampler->in_mpi += sampler->entered == NO_CALL ? 0 : time - sampler->entered;
        sampler->entered = events->value ? time : NO_CALL;
    } else if ((meaning == MEANING_SAMPLE || meaning == MEANING_SAMPLE_LINE) && events->value) {
        bool begins = begins_sample(events);
        if (begins)
            begin_sample(sampler, time);
        if (begins || (sampler->stack.levels && time == sampler->time))
            framer_add_level(sampler->framer, events, meaning == MEANING_SAMPLE_LINE,
                             &sampler->stack);
    }
}

void sampling_read(Framer *framer, const Track *events, Time period, Track *states)
{
    const Trace *trace = framer->trace;
    Sampler sampler = {framer, period, .time = trace->whole.from, .entered = NO_CALL};
    EventRows rows = {events};
    nest_begin(&framer->nest, states);
    for (size_t row = 0; row < events->rows.count && work_step(framer->work, row); row++) {
        size_t slot = event_rows_seek(&rows, row);
        Shape shape = framer->shapes[rows.shapes[slot]];
        for (Events each = events_in(trace, rows.shapes[slot], event_rows_bytes(&rows, slot));
             (shape.making || shape.context_to) && events_next(&each);)
            read_event(&sampler, &each, rows.times[slot]);
    }
    end_sample(&sampler);
    nest_end(&framer->nest, sampler.time);
}

static bool has_any(const Track *track, const uint8_t *shapes, Work *work)
{
    int64_t own[BLOCK_ROWS];
    for (size_t block = 0; track && block < track->rows.blocks.count && !work_stopped(work);
         block++) {
        series_unpack(&track->rows, block, EVENT_SHAPE, own);
        for (size_t slot = 0; slot < series_block_rows(&track->rows, block); slot++)
            if (shapes[own[slot]])
                return true;
    }
    return false;
}

TypeId sampling_leading_type(const Trace *trace, Work *work)
{
    TypeId type = trace_type_from(trace, ORIGIN_SAMPLED_STACKS);
    if (type == NO_TYPE || trace_type_from(trace, ORIGIN_STACK_EVENTS) == NO_TYPE)
        return type;
    uint8_t *sampled = events_shapes_with(trace, MEANING_BIT(MEANING_SAMPLE));
    uint8_t *traced = events_shapes_with(
        trace, MEANING_BIT(MEANING_MPI_CALL) | MEANING_BIT(MEANING_FRAME) |
                   MEANING_BIT(MEANING_FLAT_FRAME) | MEANING_BIT(MEANING_RUNTIME_CALL));
    bool leads = false;
    for (LaneId lane = 0; lane < trace->lanes.count && !leads; lane++) {
        const Track *track = events_track(trace, lane, NO_TYPE);
        leads = has_any(track, sampled, work) && has_any(track, traced, work);
    }
    free(sampled);
    free(traced);
    return leads ? type : NO_TYPE;
}
