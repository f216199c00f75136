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

static void count_sdc(OutcomeCounts *counts, TrialFlags flags)
{
    counts->detected += flags.asserted || flags.detectors;
    for (unsigned set = flags.detectors; set; set = (set - 1) & flags.detectors)
        counts->detectors[set]++;
}

static inline void count_trial(OutcomeCounts *counts, TrialFlags flags)
{
    bool activated = flags.fate == FATE_ACTIVATED && flags.outcome != OUTCOME_NONE;
    counts->trials++;
    counts->outcomes[flags.outcome]++;
    counts->activated += activated;
    counts->activated_failures += activated && flags.outcome != OUTCOME_MASKED;
    if ((flags.asserted || flags.detectors) && flags.outcome == OUTCOME_SDC)
        count_sdc(counts, flags);
}

OutcomeCounts outcomes_count(const Trace *trace, const Mask *mask)
{
    OutcomeCounts counts = {0};
    for (size_t row = mask_next(mask, 0); row < mask->size; row = mask_next(mask, row + 1))
        count_trial(&counts, trial_flags(trace, row));
    return counts;
}

/* Finds or adds the part that has these traits, as far as they count. */
static CampaignPart *part_like(CampaignParts *parts, Dict *known, const uint32_t *traits, Traits by)
{
    CampaignPart part = {0};
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++)
        part.traits[trait] = by >> trait & 1 ? traits[trait] : 0;
    uint64_t *slot = dict_put(known, 0, KEY(part.traits));
    if (!*slot) {
        *PUSH(*parts) = part;
        *slot = parts->count;
    }
    return &parts->at[*slot - 1];
}

CampaignParts outcomes_parts(const Trace *trace, const Mask *mask, Traits by)
{
    CampaignParts parts = {0};
    Dict known = {0};
    CampaignPart *part = NULL;
    uint32_t last_file = 0, last_faults = 0;
    for (size_t row = mask_next(mask, 0); row < mask->size; row = mask_next(mask, row + 1)) {
        TrialFlags flags = trial_flags(trace, row);
        uint32_t file = (uint32_t)place_file((Place)series_get(&trace->trials, row, TRIAL_PLACE)),
                 faults = flags.further_faults + 1U;
        const Campaign *of = &trace->campaigns.at[file];
        if (!part || file != last_file || faults != last_faults)
            part = part_like(&parts, &known,
                             (uint32_t[]){of->application, of->mode, of->group, of->model, faults,
                                          of->debugged ? file : 0},
                             by);
        count_trial(&part->counts, flags);
        last_file = file;
        last_faults = faults;
    }
    dict_free(&known);
    return parts;
}

size_t outcomes_count_parts(const CampaignParts *parts, Traits by)
{
    CampaignParts coarser = {0};
    Dict known = {0};
    EACH (part, *parts)
        part_like(&coarser, &known, part->traits, by);
    dict_free(&known);
    free(coarser.at);
    return coarser.count;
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
