/* The time that may be waiting but cannot be traced, summed by the reason. */
#pragma once

#include "analysis/waits.h"

typedef struct {
    uint64_t count;
    Wide total;
    Time most; /* on one lane */
} UntracedSum;

typedef struct {
    UntracedSum of_reason[UNTRACED_REASONS];
} UntracedSums;

/* Clipped to the window. They mean nothing after a stop. */
UntracedSums untraced_sums(const Trace *trace, const Waits *waits, const Selection *selection,
                           Work *work);
