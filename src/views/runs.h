/* The runs of a comparison, which are called A, B, C and so on. One request applies to each. */
#pragma once

#include "views/scope.h"

enum { MOST_RUNS = 26 };

static inline char runs_letter(size_t run)
{
    return (char)('A' + run);
}

/* Such as "the second run". */
Label runs_ordinal(size_t run);
/* Without its directories. */
Text runs_file(const Trace *trace);
/* Such as "16 ranks". */
Label runs_size(const Trace *trace);

/* The same instant in another run. If their clocks have no time in common, it is as far from the
 * start. */
Time runs_time(Time time, const Trace *from, const Trace *to);
/* The same period in another run, where a named part has to be found anew. */
Period runs_period(Period period, const Trace *from, const Trace *to);

/* The scope's request in one of its runs. `own` must be closed even if this fails. */
USE_RESULT bool runs_open(const Scope *scope, size_t run, Scope *own);
