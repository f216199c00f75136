/* Finds the code in which one lane spends more time than another. */
#pragma once

#include "trace/trace.h"

typedef struct {
    LaneId lane;
    Window window;
} Side;

typedef struct {
    Code code;      /* with no name if there is none */
    bool exclusive; /* the other side never runs it */
} Culprit;

/* Among the recorded functions, of which a burst may hold several. One counts only if it has half
 * of the `excess` in ticks. */
Culprit culprit_function(const Trace *trace, Side slow, Side usual, double excess);
/* The same among the phases, whose tracks must have been made. */
Culprit culprit_phase(const Trace *trace, Side slow, Side usual);
/* A phase, if it has half of the `excess`. */
Culprit culprit_burst(const Trace *trace, Side slow, Side usual, double excess);
/* The self time of a function on all lanes, by the samples or else by the recorded functions; 0 if
 * the trace has neither. */
double culprit_own_time(const Trace *trace, const Selection *selection, Name function);
