#include "analysis/thread_log.h"

#include "trace/events.h"

/* How far down a stack an exit looks for its entry, so that damage cannot make this slow. */
enum { DEEPEST_SEARCH = 16 };

/* A construct that the thread is in. */
typedef struct {
    TypeId type;
    ThreadStep step; /* STEP_END_BODY for the barrier at the end of a region */
    bool paused;     /* it has a pause already */
} Construct;

typedef struct {
    const Trace *trace;
    LaneId lane;
    ThreadLog log;
    Time now;
    size_t bodies; /* that it is in */
    ARRAY(Construct) stack;
    Time since; /* when the top of that last changed */
    Time asked; /* for the lock that it is about to take, or INT64_MAX */
    ARRAY(size_t) held;
    ThreadStep unnamed; /* a step of a lock, until it is clear whether a name follows */
    uint64_t lock;      /* of that step: the name, or else the type of its event */
} Reading;

/* To be called before the top of the stack changes. */
static void end_pause(Reading *reading)
{
    static const PauseKind KINDS[] = {[STEP_END_BODY] = PAUSE_REGION_END,
                                      [STEP_BARRIER] = PAUSE_BARRIER,
                                      [STEP_LOOP_END] = PAUSE_LOOP_END,
                                      [STEP_OTHER_WAIT] = PAUSE_OTHER};
    Time from = reading->since;
    reading->since = reading->now;
    if (!reading->stack.count || LAST(reading->stack).step == STEP_OTHER)
        return;
    Construct *top = &LAST(reading->stack);
    Pause pause = {from, reading->now, KINDS[top->step], top->paused};
    top->paused = true;
    if (pause.kind == PAUSE_OTHER)
        *PUSH(reading->log.other_pauses) = pause;
    else
        *PUSH(reading->log.pauses) = pause;
}

static void enter(Reading *reading, TypeId type, ThreadStep step)
{
    end_pause(reading);
    *PUSH(reading->stack) = (Construct){type, step, false};
}

static void leave(Reading *reading, TypeId type)
{
    size_t count = reading->stack.count;
    for (size_t i = count; i-- && count - i <= DEEPEST_SEARCH;) {
        if (reading->stack.at[i].type == type) {
            end_pause(reading);
            reading->stack.count = i;
            return;
        }
    }
}

static void leave_all(Reading *reading)
{
    end_pause(reading);
    reading->stack.count = 0;
}

/* Bodies inside another are chunks of a loop, or nested regions, whose teams are not recorded. */
static void begin_body(Reading *reading)
{
    if (reading->bodies++)
        return;
    leave_all(reading);
    *PUSH(reading->log.shares) = (Share){reading->now, reading->log.pauses.count};
}

static void end_body(Reading *reading)
{
    if (reading->bodies > 1) {
        reading->bodies--;
        return;
    }
    /* With no entry, the share began before the trace does, or the exit before was one too many. */
    if (!reading->log.shares.count)
        *PUSH(reading->log.shares) = (Share){reading->trace->coverage.window.from, 0};
    leave_all(reading);
    while (reading->log.pauses.count > LAST(reading->log.shares).first_pause &&
           LAST(reading->log.pauses).kind == PAUSE_REGION_END)
        reading->log.pauses.count--;
    reading->bodies = 0;
    enter(reading, NO_TYPE, STEP_END_BODY);
}

static void take_lock(Reading *reading)
{
    *PUSH(reading->held) = reading->log.holds.count;
    *PUSH(reading->log.holds) = (Hold){MIN(reading->asked, reading->now), reading->now, INT64_MAX,
                                       reading->lock, reading->lane};
    reading->asked = INT64_MAX;
}

/* Without a name, it is the lock that was taken last. */
static void release_lock(Reading *reading)
{
    size_t count = reading->held.count, found = count - 1;
    if (!count)
        return;
    for (size_t i = count - MIN(count, DEEPEST_SEARCH); i < count; i++)
        found = reading->log.holds.at[reading->held.at[i]].lock == reading->lock ? i : found;
    size_t *held = &reading->held.at[found];
    reading->log.holds.at[*held].released = reading->now;
    memmove(held, held + 1, (--reading->held.count - found) * sizeof *held);
}

static void settle_lock(Reading *reading)
{
    if (reading->unnamed == STEP_LOCK_TAKEN)
        take_lock(reading);
    else if (reading->unnamed == STEP_LOCK_RELEASE)
        release_lock(reading);
    reading->unnamed = STEP_NONE;
}

static void take_step(Reading *reading, ThreadStep step, const Events *event)
{
    ThreadLog *log = &reading->log;
    if (step == STEP_LOCK_NAME)
        reading->lock = event->value;
    settle_lock(reading);
    if (step == STEP_FORK && !reading->bodies) {
        leave_all(reading);
        *PUSH(log->forks) = (Fork){reading->now, INT64_MAX};
    } else if (step == STEP_JOIN && !reading->bodies && log->forks.count) {
        LAST(log->forks).join = reading->now;
    } else if (step == STEP_BODY) {
        begin_body(reading);
    } else if (step == STEP_END_BODY) {
        end_body(reading);
    } else if (step >= STEP_BARRIER && step <= STEP_OTHER) {
        /* Outside a region a thread is a team of its own. */
        bool alone = !reading->bodies && log->shares.count && step < STEP_OTHER_WAIT;
        enter(reading, event->type, alone ? STEP_OTHER : step);
    } else if (step == STEP_LEAVE) {
        leave(reading, event->type);
    } else if (step == STEP_LOCK_REQUEST) {
        reading->asked = reading->now;
    } else if (step == STEP_LOCK_TAKEN || step == STEP_LOCK_RELEASE) {
        reading->unnamed = step;
        reading->lock = event->type;
    }
}

static ThreadStep step_of(const Trace *trace, size_t place, const Events *event)
{
    for (const ThreadEvent *range = &trace->thread_events.at[place];
         range <= &LAST(trace->thread_events) && range->type == event->type; range++)
        if (event->value >= range->first && event->value <= range->last)
            return range->step;
    return STEP_NONE;
}

static void read_row(Reading *reading, const ThreadEventIndex *index, const Track *track,
                     size_t row, int64_t shape)
{
    Time time = series_get(&track->rows, row, EVENT_TIME);
    if (time != reading->now)
        settle_lock(reading);
    reading->now = time;
    Events events = events_in(reading->trace, shape, series_bytes(&track->rows, row));
    for (uint32_t left = index->of_list[shape]; left-- && events_next(&events);)
        if (index->of_type[events.type])
            take_step(reading, step_of(reading->trace, index->of_type[events.type] - 1, &events),
                      &events);
}

HOT ThreadLog thread_log_of(const Trace *trace, const ThreadEventIndex *index, LaneId lane,
                            Work *work)
{
    const Track *track = events_track(trace, lane, NO_TYPE);
    Reading reading = {.trace = trace, .lane = lane, .asked = INT64_MAX};
    int64_t shapes[BLOCK_ROWS];
    for (size_t row = 0; track && row < track->rows.count && !work_stopped(work); row++) {
        if (row % BLOCK_ROWS == 0)
            series_unpack(&track->rows, row / BLOCK_ROWS, EVENT_SHAPE, shapes);
        if (index->of_list[shapes[row % BLOCK_ROWS]])
            read_row(&reading, index, track, row, shapes[row % BLOCK_ROWS]);
    }
    settle_lock(&reading);
    reading.now = MAX(reading.now, trace->coverage.window.to);
    leave_all(&reading);
    if (reading.asked < reading.now)
        *PUSH(reading.log.other_pauses) = (Pause){reading.asked, reading.now, PAUSE_OTHER, false};
    free(reading.stack.at);
    free(reading.held.at);
    return reading.log;
}

void thread_log_free(ThreadLog *log)
{
    free(log->forks.at);
    free(log->shares.at);
    free(log->pauses.at);
    free(log->other_pauses.at);
    free(log->holds.at);
}

ThreadEventIndex thread_log_index(const Trace *trace)
{
    ThreadEventIndex index = {NEW(uint32_t, trace->types.count), NEW(uint32_t, trace->lists.count)};
    for (size_t i = trace->thread_events.count; i--;)
        index.of_type[trace->thread_events.at[i].type] = (uint32_t)i + 1;
    for (size_t id = 0; id < trace->lists.count; id++) {
        List list = trace->lists.at[id];
        for (size_t i = 0; i < list.count; i++)
            if (list.at[i] / 2 < trace->types.count && index.of_type[list.at[i] / 2])
                index.of_list[id] = (uint32_t)i + 1;
    }
    return index;
}

void thread_log_free_index(ThreadEventIndex *index)
{
    free(index->of_type);
    free(index->of_list);
}
