/* Names a burst by the code that it runs, as far as the trace tells. */
#pragma once

#include "trace/caller_reader.h"
#include "trace/playback.h"
#include "trace/trace.h"

/* Begins the name of a phase that has neither a function nor an MPI call beside it. */
#define PHASE_WORDED "code "

/* What all threads share while they name bursts. */
typedef struct {
    const Trace *trace;
    size_t names;
    uint8_t *roles, *unknown; /* by name; copies, since the names grow meanwhile */
    pthread_mutex_t naming;
} Namers;

typedef ARRAY(Code) CallPath; /* outermost first, without the call itself */

/* The state before or after a burst. It has no name at an end of the lane. */
typedef struct {
    Name name;
    bool may_be_call; /* the lane's MPI call at `time` names it better, if there is one */
    Time time;
} Neighbour;

/* For the bursts of one lane, which must come in time order. */
typedef struct {
    Namers *shared;
    const Track *calls; /* or NULL */
    size_t call_row;    /* to search from */
    Playback stack, samples;
    Framer *framer; /* NULL unless `callers` stands in for the stack */
    CallerReader callers;
    Time end;                /* of the lane */
    CallPath path, previous; /* of the calls after and before the burst */
    Dict pairs;              /* names such as "Waitall → Allreduce", by their two parts */
} Namer;

Name phase_name_neighbour(Namer *namer, const Neighbour *neighbour);
Code phase_name(Namer *namer, Time from, Time to, const Neighbour *before, const Neighbour *after);
void phase_name_free(Namer *namer);
