/* How much each rank computes over the whole window, and the shape of that. */
#pragma once

#include "analysis/diagnosis/evidence.h"
#include "base/sort.h"

typedef struct {
    /* Rising. The key is a load in ticks, and the item its ledger. */
    ARRAY(Keyed) all;
    double loss;    /* what the selected ranks would gain if they did as much as the busiest */
    size_t slowest; /* so many at the end stand apart from the others */
    bool gradient;  /* the load rises or falls steadily with the rank */
} Loads;

/* The caller frees `all`. */
Loads loads_of(const Evidence *evidence);
