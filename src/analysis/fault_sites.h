/* The outcomes of the faults in each instruction, opcode or kernel. */
#pragma once

#include "analysis/outcomes.h"

typedef struct {
    Name name;
    uint64_t decided, outcomes[OUTCOME_NONE];
} FaultSite;

typedef ARRAY(FaultSite) FaultSites;

/* `column` is one of the trials' that holds names. Those with the most crashes come first, and then
 * those with the most failures. The caller frees the list. */
FaultSites fault_sites_of(const Trace *trace, const Mask *mask, int column);
