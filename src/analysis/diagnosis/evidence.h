/* All that the detectors look at, for the hosts or for the devices, and what they have found. A
 * detector takes the costs that it explains, so that no loss is told twice. */
#pragma once

#include "analysis/diagnosis/finding.h"
#include "analysis/diagnosis/rests.h"
#include "analysis/iterations.h"

typedef struct {
    const Trace *trace;
    const Selection *selection;
    const Efficiency *efficiency;
    const Waits *waits;           /* NULL if they are not known */
    const Waits *all_waits;       /* the same, but for the devices too */
    const Iterations *iterations; /* may have none */
    Work *work;
    double available; /* the ticks of all lanes, which losses are shares of */

    Ledgers ledgers;
    Traffic traffic;
    Delays delays;
    Rest *rests; /* by ledger */
    double
        *unique; /* by ledger: computing that a finding explains, and so is no part of its load */
    Findings *findings;
} Evidence;

/* One for each cause; detectors.c has their order. */
typedef void Detector(Evidence *evidence);

/* Fills in the second half of the members. It must be freed even after a stop. */
void evidence_gather(Evidence *evidence);
void evidence_free(Evidence *evidence);

static inline size_t evidence_index(const Evidence *evidence, const Ledger *ledger)
{
    return (size_t)(ledger - evidence->ledgers.all.at);
}

/* Takes over the finding's lanes, and keeps it if its loss is worth telling. */
void evidence_add(Evidence *evidence, Finding finding);

/* Those of that kind that no finding explains yet. The caller frees the list. */
DelayList evidence_delays(const Evidence *evidence, DelayKind kind);
/* By phase. The caller frees them. */
double *evidence_phase_costs(const Evidence *evidence, const DelayList *delays);
/* Marks the delays as explained, and frees the list. Gives a finding with their loss, the code that
 * costs most, and the costliest of them as its focus. `time` is their mean excess. */
Finding evidence_explain(Evidence *evidence, FindingKind kind, DelayList *delays);
/* The lanes whose delays cost a good part of what the costliest lane's do, in their order. */
Ids evidence_causes(const Evidence *evidence, const DelayList *delays);
/* Takes the cost of that kind of rest from all lanes, as a loss. */
double evidence_take_rest(Evidence *evidence, RestKind kind);
/* Uneven work must show as waiting somewhere, so it also explains time that has no cause. Takes up
 * to that loss, and returns what it got. */
double evidence_take_untraced(Evidence *evidence, double wanted);
