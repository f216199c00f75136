#include "analysis/fault_sites.h"

#include "base/sort.h"

static int by_harm(const void *a, const void *b, void *trace)
{
    const FaultSite *left = a, *right = b;
    int order = ORDER(right->outcomes[OUTCOME_CRASH], left->outcomes[OUTCOME_CRASH]);
    order = order ? order
                  : ORDER(right->decided - right->outcomes[OUTCOME_MASKED],
                          left->decided - left->outcomes[OUTCOME_MASKED]);
    return order ? order
                 : text_compare(trace_text(trace, left->name), trace_text(trace, right->name));
}

FaultSites fault_sites_of(const Trace *trace, const Mask *mask, int column)
{
    FaultSites sites = {0};
    uint32_t *places = NEW(uint32_t, trace_name_count(trace)); /* in `sites`, plus one */
    for (size_t row = mask_next(mask, 0); row < mask->size; row = mask_next(mask, row + 1)) {
        Outcome outcome = trial_flags(trace, row).outcome;
        int64_t name = series_get(&trace->trials, row, column);
        if (name <= 0 || outcome == OUTCOME_NONE)
            continue;
        if (!places[name]) {
            *PUSH(sites) = (FaultSite){.name = (Name)name};
            places[name] = (uint32_t)sites.count;
        }
        sites.at[places[name] - 1].decided++;
        sites.at[places[name] - 1].outcomes[outcome]++;
    }
    free(places);
    SORT_WITH(sites, by_harm, (void *)trace);
    return sites;
}
