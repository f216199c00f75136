/* Tells, in a pass over a lane's events, which interval each reading of its set of counters is for.
 * A thread reads all counters of the set at once, and each gives its increase since the last time.
 */
#pragma once

#include "trace/trace.h"

typedef struct {
    Time since, time; /* the interval of the present reading */
    Time switched;    /* when the present set was switched on, or INT64_MIN if that is not known */
    uint64_t reading; /* its number, which goes on from lane to lane */
    uint64_t *last;   /* by event type: the number of the last reading that had it */
    char apart[THREADS_APART]; /* from the next thread's */
} SetClock;

/* For each lane in turn. The clock is all zero at first. */
static inline void set_clock_start(SetClock *clock, const Trace *trace)
{
    clock->since = clock->time = trace->whole.from;
    clock->switched = INT64_MIN;
    clock->reading++;
    clock->last = clock->last ? clock->last : NEW(uint64_t, trace->types.count);
}

static inline void set_clock_free(SetClock *clock)
{
    free(clock->last);
}

/* Takes each event in turn. A reading may be spread over several lines, so a new one begins only
 * at a later time, or with a counter that the present one has had. The counters of a new set were
 * off until now, so their first reading takes no time. */
static inline void set_clock_see(SetClock *clock, Meaning meaning, TypeId type, Time time)
{
    if (meaning == MEANING_INCREASE) {
        if (time != clock->time || clock->last[type] == clock->reading) {
            clock->since = MIN(clock->time, time);
            clock->time = time;
            clock->reading++;
        }
        clock->last[type] = clock->reading;
    } else if (RARELY(meaning == MEANING_COUNTER_SET)) {
        clock->since = clock->time = clock->switched = time;
        clock->reading++;
    }
}
