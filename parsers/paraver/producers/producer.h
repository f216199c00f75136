/* What a program that writes Paraver means by its numbers. The format itself gives none a meaning.
 * A new producer is a file in this folder and a row in table.c. */
#pragma once

#include "trace/trace.h"

/* Types that every Paraver trace has. */
enum {
    PARAVER_STATES,
    PARAVER_EVENTS,
    PARAVER_MESSAGES,
    PARAVER_MPI,
    PARAVER_STACK,
    PARAVER_COLLECTIVES
};

typedef struct {
    /* Whether it wrote the trace, which has been read to its end. The first producer of the table
     * that says yes is taken. NULL always says yes, as for Extrae, which comes last. */
    bool (*recognise)(const Trace *trace);
    /* Says what its records mean, beyond the numbers of conventions.h, and what to show first. */
    void (*describe)(Trace *trace);
} ParaverProducer;
