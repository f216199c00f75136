/* The lanes of each rank. MPI orders calls by process, whichever thread makes them. */
#pragma once

#include "trace/trace.h"

/* A lane without a rank is a process of its own. */
typedef struct {
    const LaneId *lanes;
    size_t count;
} Process;

typedef struct {
    Process *at; /* by rank */
    size_t count;
    LaneId *lanes;
} Processes;

Processes processes_of(const Trace *trace);
void processes_free(Processes *processes);
