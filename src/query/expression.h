/* The language of --where, --fail-if, --derive and the browser's filter. */
#pragma once

#include "base/pattern.h"
#include "query/cell.h"

enum { BATCH_ROWS = 128 };

typedef struct Expression Expression;

/* What the names in an expression can be. */
typedef struct {
    const Column *columns;
    size_t count;
    size_t names; /* in the trace, so that a pattern is matched once for each */
    /* For at(N, column), where a row has numbered samples. `at_key` is the column that says whose.
     */
    const Column *at_columns;
    size_t at_count, at_key;
    Cell (*at)(const void *context, Cell key, int64_t sample, size_t column);
    const void *context;
} Vocabulary;

/* Each returns NULL for a mistake, whose position the error gives. */
Expression *expression_condition(Text source, const Vocabulary *vocabulary, Error *error);
Expression *expression_number(Text source, const Vocabulary *vocabulary, Error *error);
/* True where any of the columns matches the pattern or, if `negated`, where none does. */
Expression *expression_matching(Text pattern, ColumnSet columns, bool negated,
                                const Vocabulary *vocabulary, Error *error);
/* Adds the source, with a pointer to the mistake, to the message. The expression began at `offset`.
 */
void expression_explain(Error *error, const char *option, Text source, size_t offset);
void expression_free(Expression *expression);

ColumnSet expression_columns(const Expression *expression);

/* At most BATCH_ROWS rows, each `stride` cells after the last. */
typedef struct {
    const Cell *cells;
    size_t stride, count, worker;
} CellRows;

void expression_test(const Expression *expression, CellRows rows, uint8_t *results);
void expression_values(const Expression *expression, CellRows rows, Cell *results);
/* Fails if a pattern had to be stopped. */
USE_RESULT bool expression_check(const Expression *expression, Error *error);

/* Whether what the user typed as a filter is meant as an expression and not as a pattern. */
bool expression_is_meant(Text source, const Vocabulary *vocabulary);
/* A value as it is written in an expression. */
void expression_add_literal(Buffer *buffer, Cell cell);
