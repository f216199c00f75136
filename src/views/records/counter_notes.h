/* What a person must know about the totals of counters: which are partial, and which are left out.
 */
#pragma once

#include "analysis/counters.h"
#include "table/table.h"

/* Sets `unsound`, by the formulas' places from 1, for those that rest on a misread counter. */
void counter_notes_add(Table *table, const Formulas *formulas, const CounterTotals *totals,
                       uint8_t *unsound);
