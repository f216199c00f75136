/* Names a burst by the code that it runs, as far as the trace tells. */
#pragma once

#include "trace/innermost.h"
#include "trace/trace.h"

/* What all threads share while they name bursts. */
typedef struct {
    const Trace *trace;
    uint8_t *roles, *unknown; /* by name; copies, since the names grow meanwhile */
    pthread_mutex_t naming;
} Namers;

typedef ARRAY(Code) CallPath; /* outermost first, without the call itself */

/* For the bursts of one lane, which must come in time order. */
typedef struct {
    Namers *shared;
    const Track *stack, *samples; /* each may be NULL */
    Time end;                     /* of the lane */
    size_t stack_row, sample_row; /* to search from */
    CallPath path, previous;      /* of the calls after and before the burst */
    Dict pairs;                   /* names such as "Waitall → Allreduce", by their two parts */
} Namer;

/* `before` and `after` are the states around it, or NO_NAME at an end of the lane. */
Code phase_name(Namer *namer, Time from, Time to, Name before, Name after);
void phase_name_free(Namer *namer);
