/* How each lane spent a window: its bursts and its pauses, in arrays with running sums. All other
 * time is the lane's rest, which is mostly in MPI calls that move data. */
#pragma once

#include "analysis/waits.h"

/* Bursts and pauses both begin with one of these, so that one search serves both. */
typedef struct {
    Time from, to;
    Time before; /* the length of all earlier ones */
} Stretch;

typedef struct {
    Stretch time;
    uint32_t phase; /* in Ledgers.phases */
} Burst;

typedef enum {
    /* Those before are the WaitKinds. */
    PAUSE_IDLE = WAIT_KINDS, /* a thread has no work, and its cause is the rank's first thread */
    PAUSE_UNTRACED,          /* it may be waiting, but has no cause */
} PauseKind;

typedef struct {
    Stretch time;
    LaneId cause;
    uint8_t kind;
    uint8_t untraced; /* the reason */
} Pause;

typedef struct {
    LaneId lane;
    bool selected; /* its time counts towards losses */
    bool leads;    /* it is the first lane of its rank that computes, or has no rank */
    bool polls;    /* some of its computing was taken for waiting; see polling_loops.h */
    ARRAY(Burst) bursts;
    ARRAY(Pause) pauses;
    Time computing, pausing; /* in all */
} Ledger;

typedef struct {
    Code code;
    uint64_t count;
    Wide total;
    size_t lanes;
    uint64_t most_count; /* on one lane */
    Time most_time;      /* on one lane, which is `busiest` */
    LaneId busiest;
} Phase;

typedef struct {
    const Trace *trace;
    Window window;
    ARRAY(Ledger) all;
    uint32_t *places; /* by lane: in `all`, plus one */
    ARRAY(Phase) phases;
} Ledgers;

/* NULL if the lane has none. */
static inline Ledger *ledger_of(const Ledgers *ledgers, LaneId lane)
{
    return lane != NO_LANE && ledgers->places[lane] ? &ledgers->all.at[ledgers->places[lane] - 1]
                                                    : NULL;
}

static inline Time stretch_length(Stretch stretch)
{
    return stretch.to - stretch.from;
}

/* Where a time falls among stretches. */
typedef struct {
    size_t next; /* the first that ends after it */
    Time before; /* how much of them lies before it */
} Position;

/* Each is quick if `near` is close to the result. */
Position ledger_find_burst(const Ledger *ledger, Time time, size_t near);
Position ledger_find_pause(const Ledger *ledger, Time time, size_t near);

/* A part of the window. Its pauses are those that end after `from` and no later than `to`. */
typedef struct {
    Time from, to;
} Section;

typedef struct {
    size_t first, end;
} PauseRange;

PauseRange ledger_pauses_in(const Ledger *ledger, Section section);
