/* Traces every pause back to where the time was lost.
 *
 * A lane waits because its cause did more than it since the two were last in step. That excess is
 * computing, pausing or the rest, and the wait's cost is divided in proportion. What falls on the
 * cause's own pauses is passed on in the same way, so pauses are settled from the latest back. */
#pragma once

#include "analysis/diagnosis/meetings.h"
#include "analysis/diagnosis/traffic.h"

typedef enum {
    DELAY_UNEVEN,  /* both computed, and the cause did for longer */
    DELAY_ORDER,   /* the waiter has as much to do, but only after the message */
    DELAY_MASTER,  /* the master was busy */
    DELAY_THREADS, /* a thread came late to a barrier */
    DELAY_LOCK,    /* it held a lock */
    DELAY_ALONE,   /* it computed while the other threads of its rank were idle */
} DelayKind;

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
