#include "analysis/outcomes.h"

#include "base/sort.h"

#include <math.h>

Rate rate_of(uint64_t count, uint64_t tried)
{
    const double z = 1.959963984540054;
    if (!tried)
        return (Rate){NAN, NAN, NAN};
    double n = (double)tried, p = (double)count / n, damping = 1 + z * z / n;
    double centre = (p + z * z / (2 * n)) / damping;
    double reach = z * sqrt(p * (1 - p) / n + z * z / (4 * n * n)) / damping;
    return (Rate){p, count ? centre - reach : 0, count < tried ? centre + reach : 1};
}

static void count_sdc(Tally *tally, TrialFlags flags)
{
    tally->detected += flags.asserted || flags.detectors;
    for (unsigned set = flags.detectors; set; set = (set - 1) & flags.detectors)
        tally->detectors[set]++;
}

Tally outcomes_tally(const Trace *trace, const Mask *mask)
{
    Tally tally = {.trials = mask->count};
    for (size_t row = mask_next(mask, 0); row < mask->size; row = mask_next(mask, row + 1)) {
        TrialFlags flags = trial_flags(trace, row);
        bool activated = flags.fate == FATE_ACTIVATED && flags.outcome != OUTCOME_NONE;
        tally.outcomes[flags.outcome]++;
        tally.activated += activated;
        tally.activated_failures += activated && flags.outcome != OUTCOME_MASKED;
        if ((flags.asserted || flags.detectors) && flags.outcome == OUTCOME_SDC)
            count_sdc(&tally, flags);
    }
    return tally;
}

static int by_site(const void *a, const void *b)
{
    return hit_compare(&((const DetectorSite *)a)->hit, &((const DetectorSite *)b)->hit);
}

static void count_hit(DetectorSites *sites, Dict *known, Hit hit)
{
    uint64_t key[] = {hit.detector, hit.line}, *slot = dict_put(known, 0, KEY(key));
    if (!*slot) {
        *PUSH(*sites) = (DetectorSite){{hit.detector, hit.kind, hit.line, 0}, 0};
        *slot = sites->count;
    }
    sites->at[*slot - 1].hit.count += hit.count;
    sites->at[*slot - 1].trials++;
}

DetectorSites outcomes_sites(const Trace *trace, const Mask *mask)
{
    DetectorSites sites = {0};
    Dict known = {0};
    for (size_t row = mask_next(mask, 0); row < mask->size; row = mask_next(mask, row + 1))
        if (trial_flags(trace, row).outcome == OUTCOME_SDC)
            for (Hits hits = trial_hits(trace, row); hits_next(&hits);)
                count_hit(&sites, &known, hits.hit);
    dict_free(&known);
    SORT(sites, by_site);
    return sites;
}
