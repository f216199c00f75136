/* Traces every pause back to where the time was lost.
 *
 * A pause's cost is divided in proportion to its cause's excess; see divisions.h. What falls on the
 * cause's own pauses is passed on in the same way, so pauses are settled from the latest back. */
#pragma once

#include "analysis/diagnosis/divisions.h"

/* The waiting that one burst causes, in ticks. */
typedef struct {
    Ledger *ledger;
    const Burst *burst;
    Time length;   /* of the burst. This and `phase` are copies, since bursts lie far apart */
    double cost;   /* with all that is passed on */
    double direct; /* the part that its own waiters paid */
    double excess; /* by how long it kept them waiting, on average */
    /* Its costliest wait */
    const Ledger *waiter;
    const Pause *wait;
    Time since;
    double most;
    uint32_t phase;
    uint8_t kind;
    bool explained; /* by a finding */
} Delay;

typedef ARRAY(Delay *) DelayList;

typedef struct {
    DelayList all; /* in no order */
    Delay *store;  /* where they lie, with gaps */
    double *rest;  /* by ledger: the cost that others pay for its rest */
    Meetings meetings;
    double untraced[UNTRACED_REASONS];
} Delays;

/* The cost is what the selected lanes lose. It must be freed even after a stop. */
Delays delays_of(const Ledgers *ledgers, const Traffic *traffic, Work *work);
void delays_free(Delays *delays);
