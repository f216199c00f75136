/* Turns an archive's clock, which often counts cycles, into the trace's ticks. */
#pragma once

#include "base/units.h"

/* One step of the clock is whole + part / rate ticks. */
typedef struct {
    uint64_t origin, rate, whole, part;
    uint64_t fraction; /* part / rate, in units of 2^-64 and rounded down */
    uint64_t half;     /* the least remainder that is rounded up */
    uint64_t longest;  /* the most steps that a Time can hold */
    int decimals;      /* of a second, in one tick */
} Clock;

/* The tick is the clock's own if that is a power of ten. Else it is a nanosecond, or about one step
 * of a much faster clock. The rate must be from 1 to CLOCK_FASTEST. */
#define CLOCK_FASTEST UINT64_C(1000000000000000)

static inline Clock clock_new(uint64_t rate, uint64_t origin)
{
    int decimals = 0;
    while ((uint64_t)POWER_OF_TEN[decimals + 1] <= rate)
        decimals++;
    if ((uint64_t)POWER_OF_TEN[decimals] != rate)
        decimals = MAX(decimals, NANOSECOND_DECIMALS);
    uint64_t unit = (uint64_t)POWER_OF_TEN[decimals], part = unit % rate;
    return (Clock){.origin = origin,
                   .rate = rate,
                   .whole = unit / rate,
                   .part = part,
                   .fraction = (uint64_t)(((UnsignedWide)part << 64) / rate),
                   .half = (rate + 1) / 2,
                   .longest = (uint64_t)TIME_LIMIT / 2 / (unit / rate + 1),
                   .decimals = decimals};
}

/* Rounds exactly, with no division: the estimate is at most 1 too low, and its remainder tells. */
static inline Time clock_scale(const Clock *clock, uint64_t steps)
{
    uint64_t estimate = (uint64_t)((UnsignedWide)steps * clock->fraction >> 64),
             remainder = steps * clock->part - estimate * clock->rate;
    return (Time)(steps * clock->whole + estimate + (remainder >= clock->half) +
                  (remainder >= clock->rate + clock->half));
}

/* Returns false if it is too far from the origin. */
static inline bool clock_time(const Clock *clock, uint64_t stamp, Time *time)
{
    bool is_early = stamp < clock->origin;
    uint64_t steps = RARELY(is_early) ? clock->origin - stamp : stamp - clock->origin;
    if (RARELY(steps > clock->longest))
        return false;
    *time = RARELY(is_early) ? -clock_scale(clock, steps) : clock_scale(clock, steps);
    return true;
}
