/* Counter values, and their totals per state. */
#pragma once

#include "query/cell.h"

#include <math.h>

static inline Cell counter_value(const Type *type, const Track *track, size_t row)
{
    int64_t bits = series_get(&track->rows, row, COUNTER_VALUE);
    if (type->real && type->meaning == MEANING_INCREASE)
        return cell_number(llround(CLAMP(bits_real(bits), -9e18, 9e18)));
    if (type->real)
        return cell_real(bits_real(bits));
    return cell_decimal(series_get(&track->rows, row, COUNTER_NEGATIVE) ? (Wide)bits
                                                                        : (Wide)(uint64_t)bits,
                        type->precision);
}

typedef struct {
    TypeId type;
    Name state;  /* NO_NAME if states were not asked for, or none covers it */
    LaneId lane; /* the first of those that it stands for */
    uint64_t group;
    uint64_t count;
    Wide sum;        /* of increases */
    double weighted; /* of other values, by time */
    Wide time;
} CounterTotal;

typedef ARRAY(CounterTotal) CounterTotals;

typedef struct {
    const Selection *selection;
    Ids counters, states; /* types; there may be no states */
    bool by_rank, by_lane;
} CounterQuestion;

/* An increase goes to the state that has most of its interval. The caller frees the list. */
CounterTotals counters_total(const Trace *trace, const CounterQuestion *question, Work *work);
/* The sum of increases, or else the mean over time. */
Cell counter_total_value(const Trace *trace, const CounterTotal *total);
