/* The totals of counters and of formulas, per state. */
#pragma once

#include "analysis/counter_sums.h"
#include "analysis/counter_value.h"
#include "analysis/formula.h"

typedef ARRAY(CounterTotal) CounterTotals;

typedef struct {
    const Selection *selection;
    Ids counters, states; /* types; there may be no states, and those must have their tracks */
    const Formulas *formulas;
    bool by_rank, by_lane;
} CounterQuestion;

/* An increase goes to the state that has most of its interval. The order is by group, state,
 * formula and counter. The caller frees the list, even after a failure. */
USE_RESULT bool counters_total(const Trace *trace, const CounterQuestion *question,
                               CounterTotals *totals, Work *work, Error *error);
/* The sum of increases, or else the mean over time. */
Cell counter_total_value(const Trace *trace, const CounterTotal *total);
/* Applies the formula to the totals of its counters, so that IPC is all instructions over all
 * cycles. They begin at `first`. */
Cell counter_total_formula(const Trace *trace, const Formula *formula, const CounterTotal *first);
