/* Says what made a run slow. */
#pragma once

#include "analysis/diagnosis/finding.h"
#include "analysis/iterations.h"
#include "analysis/waits.h"

typedef struct {
    /* A hang first, then the largest loss first, and the start-up last. A run with no notable loss
     * has a verdict first, and up to two small findings. */
    Findings findings;
    Window main; /* the part of the window that they are of */
    const Iterations *iterations;
    bool threaded;    /* some rank has several threads that compute */
    bool outside_mpi; /* useful time is only what is not MPI */
    bool by_cpu;
    bool polls; /* pauses between failed tests were taken for waiting */
    /* Why only a hang could be looked for; its kind is ERROR_NONE if all was. */
    Error unavailable;
} Diagnosis;

/* It is of all lanes, since a rank is slow only beside others. `marker` is that of the iterations,
 * or NULL. The findings must be freed even if this fails. */
USE_RESULT bool diagnosis_of(Diagnosis *diagnosis, const Trace *trace, Window window,
                             const char *marker, Work *work, Error *error);
/* NULL if the trace cannot tell them, or after a stop. */
const Waits *diagnosis_waits(const Trace *trace, Work *work);
