/* What a program that writes Paraver means by its numbers. The format itself gives none a meaning.
 * A new producer is a file in this folder and a row in table.c. */
#pragma once

#include "base/buffer.h"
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

/* Its hooks get a trace that has been read to its end, with all tracks in order. */
typedef struct {
    const char *name; /* NULL if the trace does not tell who wrote it */
    /* Whether it wrote the trace. The first producer of the table that says yes is taken. NULL
     * always says yes. */
    bool (*recognise)(const Trace *trace);
    /* Says what its records mean, beyond the numbers of conventions.h, and what to show first. It
     * may add the mode to the name, which is in `title`. */
    void (*describe)(Trace *trace, Buffer *title);
    uint64_t habits; /* a bit for each ProblemKind that even its sound traces have */
    bool late_ranks; /* `describe` finds the ranks, which are not the numbers of the tasks */
} ParaverProducer;
