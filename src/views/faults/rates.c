#include "views/faults/rates.h"

#include <stdio.h>

void rates_fill(Cell *cells, Rate rate)
{
    cells[0] = cell_real(rate.value);
    cells[1] = cell_real(rate.low);
    cells[2] = cell_real(rate.high);
}

Label rates_label(Rate rate)
{
    Label label;
    snprintf(label.text, sizeof label.text, "%.8s (%.8s to %.8s)", units_percent(rate.value).text,
             units_percent(rate.low).text, units_percent(rate.high).text);
    return label;
}

Text rates_denominator(const OutcomeCounts *counts, Arena *arena)
{
    uint64_t none = counts->outcomes[OUTCOME_NONE];
    if (!counts->trials)
        return TEXT("There are no trials, so there are no rates.");
    if (!outcomes_decided(counts))
        return text_format(arena, "No trial has an outcome (0 of %s), so there are no rates.",
                           units_count(none).text);
    return text_format(
        arena, "Rates are of the %s with an outcome, with 95%% Wilson intervals%s%s%s.",
        outcomes_decided(counts) == 1
            ? "one trial"
            : text_format(arena, "%s trials", units_count(outcomes_decided(counts)).text).at,
        none ? "; " : "", none ? units_count(none).text : "",
        !none       ? ""
        : none == 1 ? " without one is left out"
                    : " without one are left out");
}
