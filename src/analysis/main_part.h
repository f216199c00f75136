/* The part of a run between its start-up and its shutdown. */
#pragma once

#include "trace/trace.h"

/* From when every rank has left its first MPI_Init to the last entry of MPI_Finalize, less time
 * with tracing off at either end. Where a rank lacks one of the two, as in a hung run or a cut, it
 * reaches as far as the trace. With several applications it spans the main parts of all. */
USE_RESULT bool main_part_of(const Trace *trace, Work *work, Window *window, Error *error);
/* Whether it rests on more than MPI calls and main states, so that a conversion has to note it. */
bool main_part_is_special(const Trace *trace);
