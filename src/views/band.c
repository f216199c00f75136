#include "views/band.h"

/* The ranks that were left out before stay out. */
static Target ranks_between(const Scope *scope, int32_t first, int32_t last, Arena *arena)
{
    Ids ranks = {0};
    EACH (lane, scope->selection.lanes) {
        int32_t rank = scope->trace->lanes.at[*lane].rank;
        if (rank >= first && rank <= last)
            *PUSH(ranks) = (uint32_t)rank;
    }

    Target target = {.view = "timeline", .rank = ranks_of(&ranks, arena)};
    free(ranks.at);
    return target;
}

Target band_target(const Band *band, const Scope *scope, Time time, Arena *arena)
{
    const Trace *trace = scope->trace;
    int32_t first = trace->lanes.at[band->first_lane].rank,
            last = trace->lanes.at[band->last_lane].rank;
    if (band->count > 1 && first != NO_RANK && last >= first &&
        (!scope->request.by || first == last))
        return ranks_between(scope, first, last, arena);
    if (!band->track)
        return (Target){0};
    bool counter = trace_type(trace, band->track->type)->kind == KIND_COUNTER;
    return (Target){.view = counter ? "counters" : "stack", .has_time = true, .time = time};
}
