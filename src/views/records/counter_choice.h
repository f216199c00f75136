/* The counters that a request names, formulas included. */
#pragma once

#include "analysis/formula.h"
#include "views/view.h"

typedef struct {
    Formulas formulas; /* those that are wanted */
    Ids types;         /* the other counters */
} CounterChoice;

/* `name` may be NULL for all. The choice must be freed even if this fails. */
USE_RESULT bool counter_choice_find(Scope *scope, const char *name, CounterChoice *choice);
/* Adds the formulas to the types, and makes the tracks of all. */
USE_RESULT bool counter_choice_make_formulas(Scope *scope, CounterChoice *choice);
/* Takes out the counters and formulas that --match and --exclude would hide, so that they are never
 * made. */
USE_RESULT bool counter_choice_keep_wanted(const Scope *scope, CounterChoice *choice);
void counter_choice_free(CounterChoice *choice);
