/* Waiting, traced back to where it began: a rank that is late because it had to wait itself passes
 * the blame on. */
#pragma once

#include "analysis/waits.h"

/* The cost of waiting, charged to the call and the cause of the wait that began the chain. */
typedef struct {
    double total;
    double *by_name, *by_cause;
} Blame;

typedef struct {
    Blame of_kind[WAIT_KINDS];
} Blames;

/* Explains the waiting of those lanes in the window. The causes may lie outside both. A tick of
 * each kind costs its weight. It means nothing after a stop. */
Blames blames_of(const Trace *trace, const Waits *waits, const Ids *lanes, Window window,
                 const double weights[WAIT_KINDS], Work *work);
void blames_free(Blames *blames);
