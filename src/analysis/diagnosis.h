/* Findings as numbers, and what the detectors that make them share. A loss is a share of the
 * computing lanes' time. */
#pragma once

#include "analysis/efficiency.h"
#include "analysis/waits.h"

/* The least loss that is worth a finding. */
#define NOTABLE_LOSS 0.05

/* Each says which members of a Finding it fills, besides the loss. */
typedef enum {
    /* `lanes` have states but never compute, and neither does any other lane of their ranks. */
    FINDING_UNUSED_RANKS,
    /* The same for lanes that have no rank, or whose rank computes elsewhere. */
    FINDING_UNUSED_LANES,
    /* `lanes` are of ranks that have no record at all. */
    FINDING_EMPTY_RANKS,
    /* The tracer holds up `lanes` for `time` in all while it writes its buffer. */
    FINDING_FLUSHES,
    /* MPI calls take `ratio` of the time, and the trace has only their sum. */
    FINDING_SUMMED_CALLS,
    /* Threads take turns on CPUs, which compute for `ratio` of the time. */
    FINDING_IDLE_CPUS,
    /* The one of `lanes` works alone for `time` in all, and longest between `from` and `to`. */
    FINDING_SERIAL_SECTION,
    /* `lanes`, led by the `busiest`, compute `ratio` times as long as the median lane. */
    FINDING_SLOW_LANES,
    /* The one of `lanes` computes only `ratio` times as long as the `busiest`. */
    FINDING_UNDERLOADED_LANE,
    /* Waiting of the kind `wait`, most of all in `name`. `lanes` has its main cause, if one is. */
    FINDING_WAITING,
    /* `ratio` of the time may be waiting that cannot be traced, mostly for the reason `untraced`.
     */
    FINDING_UNEXPLAINED,
    /* MPI calls of `type` take `ratio` of the time besides waiting, and `name_share` in `name`. */
    FINDING_TRANSFERS,
    /* No lane computes for more than `ratio` of the time. Of the other states of `type`, `name` has
     * the most, `name_share`; that is NaN if there is none. */
    FINDING_OTHER_STATES,
    /* `ratio` of the time seems useful but may be waiting, most of all on the one of `lanes`. */
    FINDING_UNSEEN_WAITING,
    /* `lanes` are still in the call `name` when the trace ends. It has no loss. */
    FINDING_OPEN_CALL,
} FindingKind;

typedef struct {
    FindingKind kind;
    double loss;
    Ids lanes;
    LaneId busiest;
    WaitKind wait;
    Untraced untraced;
    TypeId type;
    Name name;
    double ratio, name_share;
    Time time, from, to;
} Finding;

typedef ARRAY(Finding) Findings;

void findings_free(Findings *findings);

typedef struct {
    const Trace *trace;
    const Selection *selection;
    const Efficiency *efficiency;
    const Waits *waits; /* NULL if they are not known */
    Work *work;
    double length;  /* of the window, without the time in which tracing is off */
    Ids computing;  /* the lanes, if the waits are known */
    Ids callers;    /* those of them that make MPI calls */
    double waiting; /* as a loss */

    /* What the detectors have found so far, so that no loss is told twice */
    Findings findings;
    double uneven;   /* the loss that the findings about load explain */
    double flushing; /* the share of the time that is spent in flushes, if that is a finding */
    Ids blamed;      /* the lanes that those find too busy */
} Diagnosis;

/* It has no findings yet. What it is given must last as long as it does. */
Diagnosis diagnosis_new(const Trace *trace, const Selection *selection,
                        const Efficiency *efficiency, const Waits *waits, Work *work);
void diagnosis_free(Diagnosis *diagnosis);
/* The loss that one tick of waiting comes to. A wait in MPI holds up the rank's other threads too.
 */
double diagnosis_weight(const Diagnosis *diagnosis, bool of_threads);
/* Adds the finding, with a copy of the lanes, if its loss is notable. */
void diagnosis_add(Diagnosis *diagnosis, Finding finding, const LaneId *lanes, size_t count);
/* The first finding of that kind, or NULL. */
const Finding *diagnosis_find(const Diagnosis *diagnosis, FindingKind kind);
