/* How a slow lane draws ahead of a usual one in computing: since when, and in which phase. */
#pragma once

#include "analysis/diagnosis/evidence.h"

typedef struct {
    Window window; /* from when it begins, or all of the ledgers' if that is about their start */
    double ratio;  /* of their computing in that time */
    double last;   /* the same at its end if it grows much, and else 0 */
} Lead;

Lead lead_of(const Evidence *evidence, const Ledger *slow, const Ledger *usual);

/* The phase in which a slow lane loses most. */
typedef struct {
    uint32_t id;
    Time usual, usual_in_all; /* the usual lane's time in it, and in all phases */
} LeadPhase;

LeadPhase lead_phase(const Evidence *evidence, const Ledger *slow, const Ledger *usual);
/* Whether another slow lane is about as fast as usual there, and so is slow for another reason. */
bool lead_is_elsewhere(LeadPhase phase, const Ledger *other);
