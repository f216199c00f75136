/* What each pause was spent waiting for.
 *
 * A lane waits because its cause did more than it since the two were last in step. That excess is
 * computing, pausing or the rest. It does not depend on what any pause costs, so each section of a
 * window can be worked out by itself. */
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

/* An untraced pause has only the first two. */
typedef struct {
    const Ledger *waiter;
    const Pause *pause;
    Ledger *cause;
    Time since;                      /* the two were last in step */
    double computing, pausing, rest; /* the cause's excess, in ticks */
    /* For any computing */
    const Burst *burst;
    DelayKind kind;
    double lateness; /* by how long the burst kept the waiter waiting */
    /* The cause's pauses since then that have ended by now. There may be none. */
    size_t first, end;
} Division;

typedef ARRAY(Division) Divisions;

typedef struct {
    const Ledgers *ledgers;
    const Traffic *traffic;
    const Meetings *meetings;
    uint32_t **longest; /* by ledger; see standout.h */
    Work *work;
} Divider;

Divider divider_new(const Ledgers *ledgers, const Traffic *traffic, const Meetings *meetings,
                    Work *work);
void divider_free(Divider *divider);
/* Replaces the list by the pauses that end in the section, latest first. A stop leaves some out. */
void divisions_find(Divisions *divisions, const Divider *divider, Section section);
/* Divides a pause by all that its cause did meanwhile. That is for lanes that take turns around a
 * ring: each has done as much as the next, so no computing would ever be in excess. */
Division division_as_turn(const Divider *divider, Division division);
