/* Counters that are worked out from others, such as instructions per cycle. */
#pragma once

#include "base/list.h"
#include "query/expression.h"

/* Producers give these names to the counters of instructions and cycles. */
#define INSTRUCTIONS_COUNTER "PAPI_TOT_INS"
#define CYCLES_COUNTER "PAPI_TOT_CYC"

/* A formula's first column is the time that its counters are for. */
enum { FORMULA_DURATION, FORMULA_COUNTERS };

typedef struct {
    Text name;
    Expression *expression;
    TypeId operands[MOST_TABLE_COLUMNS]; /* by the expression's columns */
    Column columns[MOST_TABLE_COLUMNS];
    size_t count;
    Ids used, counters; /* the columns of counters that it uses, and the type of each */
    Text source;
    bool built_in;
} Formula;

typedef ARRAY(Formula *) Formulas;

/* Whether it is a counter of the trace's own that has readings. */
bool formula_may_use(const Type *type);
/* The counter that the name stands for in a formula, or NO_TYPE. */
TypeId formula_counter(const Trace *trace, const char *name);

/* Parses "name = expression" between semicolons, and adds those that are built in and that the
 * trace has the counters for. They must be freed even if this fails. */
USE_RESULT bool formulas_parse(Formulas *formulas, const Trace *trace, const TextList *sources,
                               Error *error);
void formula_free(Formula *formula);
void formulas_free(Formulas *formulas);
/* Its value for those of its counters, in their order, over so much time. */
Cell formula_apply(const Formula *formula, const Trace *trace, const Cell *values, Wide time);
/* The counter type that holds the formula's values, made if need be; NO_TYPE on failure. */
TypeId formula_type(const Formula *formula, const Trace *trace, Work *work, Error *error);
