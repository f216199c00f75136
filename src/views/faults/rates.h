/* How a rate of trials is shown, and what is said about it. */
#pragma once

#include "analysis/outcomes.h"
#include "query/cell.h"

/* Fills three cells: the rate and the ends of its interval. */
void rates_fill(Cell *cells, Rate rate);
/* Such as "14.9% (10.5% to 20.7%)". */
Label rates_label(Rate rate);
/* A sentence on what the rates are shares of. */
Text rates_denominator(const OutcomeCounts *counts, Arena *arena);
