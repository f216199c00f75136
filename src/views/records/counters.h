/* The counters that a request names, formulas included. */
#pragma once

#include "analysis/counters.h"
#include "views/view.h"

typedef struct {
    Formulas formulas; /* those that are wanted */
    Ids types;         /* the other counters, with their tracks made */
} CounterChoice;

/* `name` may be NULL for all. The choice must be freed even if this fails. */
USE_RESULT bool counters_choose(Scope *scope, const char *name, CounterChoice *choice);
/* Adds the formulas to the types. */
USE_RESULT bool counters_make_formulas(Scope *scope, CounterChoice *choice);
void counters_free_choice(CounterChoice *choice);

/* The table for --by. */
USE_RESULT bool counters_totals_table(Scope *scope, Table *table);
