/* What a diagnosis finds, as numbers. The words are in views/findings. */
#pragma once

#include "analysis/wait_list.h"
#include "trace/call_size.h"

/* The least loss that keeps a run from being healthy, and the least that is told of one that is. */
#define NOTABLE_LOSS 0.05
#define SMALL_LOSS 0.005
/* A burst that is less than so many times as long as usual is only noise. */
#define UNUSUAL_RATIO 1.1
/* With fewer than so many messages or calls, their number is not the trouble. */
enum { MANY_CALLS = 10 };

/* Each says which members of a Finding it fills, besides those of its first paragraph. */
typedef enum {
    /* `lanes` are in `call`, or in none since `last_call`, and `others` wait for them in
     * `other_call`. */
    FINDING_HANG,
    /* `lanes` compute `ratio` times as long as `peer`, a usual one of the `count` others. They may
     * fill a `node`. If that grows, it is `peak` times at the end, which is 0 otherwise. */
    FINDING_SLOW_RANKS,
    /* A master deals out tasks, and `lanes` still work when the others have none left. */
    FINDING_LAST_TASKS,
    /* The one of `lanes` computes `ratio` times as long as `peer`, at the other end. */
    FINDING_GRADIENT,
    /* Each of `lanes` is at times `time` late, and some may be so in `other_code`. */
    FINDING_MOVING_IMBALANCE,
    /* `count` times, `lanes` take `time` longer than usual, or `ratio` times as long. That is in
     * every `period`th iteration, unless that is 0. */
    FINDING_STALL,
    /* `count` tasks take up to `ratio` times as long as is usual for their name. */
    FINDING_SLOW_TASKS,
    /* The one of `lanes` works alone `count` times, for `time` in all. */
    FINDING_SERIAL_SECTION,
    /* It is busy for `ratio` of the time, and answers `count` others. */
    FINDING_MASTER,
    /* `count` lanes are in the chain, and they wait in `call`. */
    FINDING_PIPELINE,
    /* Transfers take `ratio` of the time, but each waits for the one before: in a send if
     * `in_sends`, and else in a receive. */
    FINDING_CHAINED_TRANSFERS,
    /* The others wait for `lanes` in `call`. */
    FINDING_LATE_SENDER,
    FINDING_LATE_RECEIVER,
    /* `ratio` of the time is in the calls themselves, and `call` has most of it: `count` messages
     * of `bytes` on average, or if that is negative, `count` calls of `time` and `size`.
     * `other_time` is that of a call if no network takes so long for so little, or else 0. */
    FINDING_LATENCY,
    FINDING_BANDWIDTH,
    /* Transfers of `lanes` take `ratio` times as long for a byte as others do. */
    FINDING_SLOW_LINK,
    /* `lanes` come last to offloaded collectives, and cause `ratio` of the waiting in them. At the
     * worst, in `call`, they are `time` late, and a GPU has computed `other_time` more, or 0. */
    FINDING_STRAGGLERS,
    /* Offloaded calls take time beyond the waiting, with no computing beside them. A rank has
     * `time` of that in its `count` calls of `call`. */
    FINDING_EXPOSED_TRANSFERS,
    /* The last iterations compute `ratio` times as long as the first. */
    FINDING_SLOWDOWN,
    /* `lanes` is empty if all ranks are alike. The last thread is `time` late on average. */
    FINDING_THREAD_IMBALANCE,
    FINDING_THREAD_SERIAL,
    FINDING_LOCK_CONTENTION,
    /* `count` workers lack work for `ratio` of the time, and for `peak` of the evidence. In that,
     * `code` runs most, and over all the time `other_call` does. */
    FINDING_IDLE_WORKERS,
    /* Threads take turns on `count` CPUs, which compute for `ratio` of the time. */
    FINDING_IDLE_CPUS,
    /* `lanes` have states but never compute, and neither does any other lane of their ranks. */
    FINDING_UNUSED_RANKS,
    /* The same for lanes that have no rank, or whose rank computes elsewhere. */
    FINDING_UNUSED_LANES,
    /* `time` lies before the main part, and `other_time` after it. The loss is of the trace. */
    FINDING_STARTUP,
    /* The tracer holds up `lanes` for `time` in all while it writes its buffer. */
    FINDING_FLUSHES,
    /* Time may be waiting that cannot be traced, mostly for the reason `untraced`. This and all
     * that follow name no cause. */
    FINDING_UNTRACED,
    /* MPI calls take the time, and the trace has no waits at all. */
    FINDING_UNTRACED_CALLS,
    /* Lanes are in MPI calls that leave no state. */
    FINDING_UNRECORDED_CALLS,
    /* `ratio` of the time seems useful but may be waiting, most of all on `focus`. For `peak` of
     * the time, the messages that would tell are not in the trace. */
    FINDING_UNSEEN_WAITING,
    /* Lanes neither compute nor call MPI. Of their states `call` has the most, if any does. */
    FINDING_OTHER_STATES,
    /* `lanes` are of ranks that have no record at all. */
    FINDING_EMPTY_RANKS,
    /* Small losses add up to one that is not. */
    FINDING_MANY_CAUSES,
    /* The trace stops before the run ends, or lacks lanes, so it cannot be called healthy. */
    FINDING_UNFINISHED,
    /* `ratio` of the time is useful, and `peak` of that is in `code`. `count` lanes compute. */
    FINDING_HEALTHY,
    FINDING_KINDS,
} FindingKind;

/* Instructions and cycles. Both are 0 if they are not known. */
typedef struct {
    double instructions, cycles;
} Effort;

typedef struct {
    FindingKind kind;
    double loss;     /* a share of the time of all computing lanes; NaN if it is not known */
    Ids lanes;       /* the cause, never those that wait */
    Code code;       /* where the fix goes */
    Window evidence; /* with no length if there is none */
    LaneId focus;    /* to put the cursor on, or NO_LANE */
    bool of_devices;

    Ids others;
    LaneId peer;
    Name call, other_call, last_call, node;
    bool in_sends;
    CallSize size;
    Code other_code;
    Untraced untraced;
    uint64_t count, period;
    double ratio, peak, bytes;
    Time time, other_time;
    Effort effort, usual_effort; /* of the cause, and of what it is compared with */
} Finding;

typedef ARRAY(Finding) Findings;

static inline Finding finding_new(FindingKind kind)
{
    return (Finding){.kind = kind, .focus = NO_LANE, .peer = NO_LANE};
}

static inline void findings_free(Findings *findings)
{
    EACH (finding, *findings) {
        free(finding->lanes.at);
        free(finding->others.at);
    }
    free(findings->at);
}
