/* Joins a lane's functions, tasks, kernels and calls in one stack. Each comes from its own type of
 * events, so those of one instant may be in any order, and a task need not nest with a function. */
#pragma once

#include "trace/framer.h"

typedef struct {
    Entry entry;
    bool resumed; /* it has been on the stack before */
} Held;

/* Set only `framer` at first. */
typedef struct {
    Framer *framer;
    /* Frames that hold at this instant and are not on the stack yet, outermost first. They go on it
     * once it is clear what is to lie below them, unless they end before that. */
    ARRAY(Held) held;
    TypeId launching; /* one more than the type whose last entry was no frame, or 0 */
} Stacking;

/* Takes the current event, which enters or leaves a frame or an MPI call. */
void stacking_apply(Stacking *stacking, const EventRow *row, const Events *events);
void stacking_end(Stacking *stacking);
