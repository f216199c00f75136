/* Counter values, the formulas over them, and their totals per state. */
#pragma once

#include "base/list.h"
#include "query/expression.h"

static inline Cell counter_value(const Type *type, const Track *track, size_t row)
{
    int64_t bits = series_get(&track->rows, row, COUNTER_VALUE);
    if (type->real)
        return cell_real(bits_real(bits));
    return cell_decimal(series_get(&track->rows, row, COUNTER_NEGATIVE) ? (Wide)bits
                                                                        : (Wide)(uint64_t)bits,
                        type->precision);
}

/* A formula's first column is the time that its counters are for. */
enum { FORMULA_DURATION, FORMULA_COUNTERS };

typedef struct {
    Text name;
    Expression *expression;
    TypeId operands[MOST_TABLE_COLUMNS]; /* by the expression's columns */
    Column columns[MOST_TABLE_COLUMNS];
    size_t count;
    Text source;
} Formula;

typedef ARRAY(Formula *) Formulas;

/* Parses "name = expression" between semicolons, and adds those that are built in and that the
 * trace has the counters for. They must be freed even if this fails. */
USE_RESULT bool formulas_parse(Formulas *formulas, const Trace *trace, const TextList *sources,
                               Error *error);
void formula_free(Formula *formula);
void formulas_free(Formulas *formulas);
/* The counter type that holds the formula's values, made if need be; NO_TYPE on failure. */
TypeId formula_type(const Formula *formula, Trace *trace, Work *work, Error *error);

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
