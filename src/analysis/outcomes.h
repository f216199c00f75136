/* Counts and rates over the trials that a mask lets through. */
#pragma once

#include "table/mask.h"
#include "trace/trials.h"

/* All three are NaN if nothing was tried. */
typedef struct {
    double value, low, high;
} Rate;

/* With its 95% Wilson interval, which stays honest for small groups and for counts of zero. */
Rate rate_of(uint64_t count, uint64_t tried);

typedef struct {
    uint64_t trials, outcomes[OUTCOME_COUNT];
    uint64_t activated, activated_failures;
    uint64_t detected; /* SDC trials in which some check fired */
    uint64_t
        detectors[DETECTOR_ALL + 1]; /* SDC trials that have all of this set, and perhaps more */
} OutcomeCounts;

OutcomeCounts outcomes_count(const Trace *trace, const Mask *mask);

/* The trials that have an outcome, and so the denominator of every rate. */
static inline uint64_t outcomes_decided(const OutcomeCounts *counts)
{
    return counts->trials - counts->outcomes[OUTCOME_NONE];
}

/* What makes trials unlike. A GPU-Qin log tells nothing of the kind, so there it is the file. */
typedef enum {
    TRAIT_APPLICATION,
    TRAIT_MODE,
    TRAIT_GROUP,
    TRAIT_MODEL,
    TRAIT_FAULTS, /* this and the next are numbers, and the others names */
    TRAIT_FILE,
    TRAIT_COUNT,
} Trait;

/* A bit for each. */
typedef unsigned Traits;
enum { ALL_TRAITS = (1 << TRAIT_COUNT) - 1 };

/* Trials that are alike. */
typedef struct {
    uint32_t traits[TRAIT_COUNT];
    OutcomeCounts counts;
} CampaignPart;

/* In the order of their first trials. */
typedef ARRAY(CampaignPart) CampaignParts;

/* The trials, split by those traits. The caller frees the list. */
CampaignParts outcomes_parts(const Trace *trace, const Mask *mask, Traits by);
/* How many parts there would be by only those traits. */
size_t outcomes_count_parts(const CampaignParts *parts, Traits by);

typedef struct {
    Hit hit; /* its count is of lines printed */
    uint64_t trials;
} DetectorSite;

typedef ARRAY(DetectorSite) DetectorSites;

/* Of the SDC trials, by detector and line. The caller frees the list. */
DetectorSites outcomes_sites(const Trace *trace, const Mask *mask);
