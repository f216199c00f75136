/* A stretch of time as the user chooses it, such as "1.5s..2s", "10%.." or "main". Unlike a Window
 * it is not in ticks, so it can be chosen before the trace is read, and it fits both runs of a
 * comparison. */
#pragma once

#include "trace/trace.h"

/* All but the first are parts of a run, whose times an analysis has to find. */
typedef enum { PERIOD_TIMES, PERIOD_MAIN, PERIOD_ITERATIONS } PeriodKind;

/* All zero is the whole trace. */
typedef struct {
    PeriodKind kind;
    uint64_t first, last; /* iterations, from 1; a `last` of 0 is the run's */
    Quantity from, to;
    bool has_from, has_to;
    const char *typed; /* NULL unless it was parsed */
} Period;

/* The text may be NULL, and must last as long as the period. */
USE_RESULT bool period_parse(Period *period, const char *text, Error *error);
Period period_of_ticks(const Trace *trace, Time from, Time to);

static inline bool period_is_given(const Period *period)
{
    return period->typed || period->has_from;
}

/* Whether it names a part of the run, and does not have its times yet. */
static inline bool period_is_pending(const Period *period)
{
    return period->kind != PERIOD_TIMES && !period->has_from;
}

bool period_equal(const Period *a, const Period *b);
/* In ticks, not clipped. An end that the period leaves open is that of `otherwise`. */
Window period_window(const Period *period, const Trace *trace, Window otherwise);
/* As it was typed, or else with every digit. NULL if it is not given. */
const char *period_spell(const Period *period, Arena *arena);
