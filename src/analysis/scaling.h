/* What the POP method needs of each run to tell how a program scales. */
#pragma once

#include "analysis/efficiency.h"

/* A figure that the trace cannot give is NaN. */
typedef struct {
    double seconds; /* of the window */
    Factors factors;
    double useful_seconds;       /* of all lanes together */
    double instructions, cycles; /* in that time */
} RunFigures;

/* Fails as unavailable if the trace does not tell useful time; `seconds` is set even then. The
 * counters take a pass over the bursts, so they are read only if `counted`. */
USE_RESULT bool scaling_measure(RunFigures *figures, const Trace *trace, const Selection *selection,
                                bool counted, Work *work, Error *error);
