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
} Tally;

Tally outcomes_tally(const Trace *trace, const Mask *mask);

/* The trials that have an outcome, and so the denominator of every rate. */
static inline uint64_t tally_decided(const Tally *tally)
{
    return tally->trials - tally->outcomes[OUTCOME_NONE];
}

typedef struct {
    Hit hit; /* its count is of lines printed */
    uint64_t trials;
} DetectorSite;

typedef ARRAY(DetectorSite) DetectorSites;

/* Of the SDC trials, by detector and line. The caller frees the list. */
DetectorSites outcomes_sites(const Trace *trace, const Mask *mask);
