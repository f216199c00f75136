/* Goes through the stretches of a lane in which each counter of a formula has a step. Sets of
 * counters take turns or differ by rank, and a formula means nothing where it lacks one. */
#pragma once

#include "trace/trace.h"

typedef struct {
    const Type *type;
    const Track *track;
    size_t row;
} Operand;

typedef struct {
    Operand *at;
    size_t count;
    Time from, to;     /* the current stretch, which lies in the current row of each */
    bool begun, alike; /* there is a current stretch; it is the whole of each row */
} Operands;

/* Starts with the steps that reach the time. The caller frees `at`. */
Operands operands_of(const Trace *trace, LaneId lane, const Ids *counters, Time from);
/* Starts again at another time. */
void operands_seek(Operands *operands, Time from);
/* Returns false at the end. Counts as a stretch an instant at which all have a step with no length.
 */
bool operands_next(Operands *operands, Work *work);

typedef struct {
    int64_t starts[BLOCK_ROWS], spans[BLOCK_ROWS];
} OperandBlock;

/* If the current stretch begins a whole block of steps that all have alike, as the counters of one
 * set do, gives their times and goes on to the last of them. */
bool operands_take_block(Operands *operands, OperandBlock *block);
