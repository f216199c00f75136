/* Finds the burst by which one lane has come to be behind another. Their bursts are compared by
 * length alone, since the same code may go by other names on other ranks. */
#pragma once

#include "analysis/diagnosis/ledger.h"

typedef struct {
    const Ledger *ledger;
    const uint32_t *longest; /* from standout_index */
    size_t first, end;
} BurstRange;

/* The longest of each group of the lane's bursts. The caller frees them. */
uint32_t *standout_index(const Ledger *ledger);
/* `late` must have a burst, and `excess` is how much longer it has computed than `early`. */
const Burst *standout_of(BurstRange late, BurstRange early, double excess);
