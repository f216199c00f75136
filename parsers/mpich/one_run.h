/* Tells the logs of one run from those of two: in one run, a rank is one process. */
#pragma once

#include "load/builder.h"

/* The thread that a lane stands for. */
typedef struct {
    uint32_t process; /* an index among the processes */
    int64_t world;
    Place first_line;
    bool has_pid;
    bool started; /* it logged the start-up of MPI, which one thread of a process does */
} LogThread;

/* `threads` is by lane. */
void mpich_check_one_run(Builder *builder, const LogThread *threads);
