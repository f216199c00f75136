/* Tells a condition that is false from one that only lacked a figure. */
#pragma once

#include "query/expression.h"

typedef struct Audit Audit;

/* The condition must outlast it. */
Audit *audit_new(const Expression *condition, size_t jobs);
void audit_free(Audit *audit);

/* Looks at the rows for which `shown` is 1. Calls with different workers may run at once. */
void audit_rows(Audit *audit, CellRows rows, const uint8_t *shown);
/* Whether the condition could hold for a row of which the empty cells are unknown. */
bool audit_may_hold(Audit *audit, const Cell *row);

/* These speak of the rows seen so far, and return the empty text if all is well. */

/* Why some row could not be decided. */
Text audit_missing_value(const Audit *audit, Arena *arena);
/* Which figure the condition names that no row has. A filter asks for a figure by naming it; any
 * other condition only if it goes on to test something else. */
Text audit_missing_figure(const Audit *audit, bool is_filter, Arena *arena);
/* A text that was sought in vain and is nowhere in the trace, while a similar name is. */
Text audit_likely_slip(const Audit *audit, const Names *names, Arena *arena);
