/* Collectives that run beside the lane that computes: on a GPU's streams, or on helper threads.
 * They cost only the time in which that lane computes nothing. */
#pragma once

#include "analysis/diagnosis/ledger.h"

/* One collective call, or the waiting in one. */
typedef struct {
    Time from, to;
    Time exposed; /* the part in which its owner neither computes nor is in an earlier one */
    Name name;
    const Wait *wait; /* NULL for a whole call */
} Offloaded;

typedef ARRAY(Offloaded) OffloadedList;

/* What one ledger's lane leaves to others. Each list is by start. */
typedef struct {
    OffloadedList calls, waits;
} Offloads;

typedef struct {
    Offloads *of_ledger;
    uint32_t *owners; /* by lane: one more than the ledger that it works for, or 0 */
} Offloading;

/* `waits` may be NULL. */
Offloading offloading_of(const Ledgers *ledgers, const Waits *waits, Work *work);
void offloading_free(Offloading *offloading, const Ledgers *ledgers);
