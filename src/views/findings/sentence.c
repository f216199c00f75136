#include "views/findings/sentence.h"

#include "views/findings/phrasing.h"

const char SENTENCE_KINDS[] =
    "hang slow_ranks gradient moving_imbalance stall serial_section master_bottleneck pipeline "
    "late_sender late_receiver latency bandwidth slow_link straggler slowdown thread_imbalance "
    "thread_serial "
    "lock_contention idle_workers startup tracer_overhead unexplained healthy";

static const struct {
    const char *name;
    Phrasing *phrase;
    const char *view; /* that has the evidence; NULL is the timeline */
    const char *by;
} KINDS[FINDING_KINDS] = {
    [FINDING_HANG] = {"hang", phrase_hang, "where"},
    [FINDING_SLOW_RANKS] = {"slow_ranks", phrase_slow_ranks},
    [FINDING_LAST_TASKS] = {"slow_ranks", phrase_last_tasks},
    [FINDING_GRADIENT] = {"gradient", phrase_gradient},
    [FINDING_MOVING_IMBALANCE] = {"moving_imbalance", phrase_moving_imbalance},
    [FINDING_STALL] = {"stall", phrase_stall},
    [FINDING_SLOW_TASKS] = {"stall", phrase_slow_tasks},
    [FINDING_SERIAL_SECTION] = {"serial_section", phrase_serial_section},
    [FINDING_MASTER] = {"master_bottleneck", phrase_master},
    [FINDING_PIPELINE] = {"pipeline", phrase_pipeline},
    [FINDING_CHAINED_TRANSFERS] = {"pipeline", phrase_chained_transfers},
    [FINDING_LATE_SENDER] = {"late_sender", phrase_late_sender},
    [FINDING_LATE_RECEIVER] = {"late_receiver", phrase_late_receiver},
    [FINDING_LATENCY] = {"latency", phrase_latency},
    [FINDING_BANDWIDTH] = {"bandwidth", phrase_bandwidth},
    [FINDING_SLOW_LINK] = {"slow_link", phrase_slow_link},
    [FINDING_STRAGGLERS] = {"straggler", phrase_stragglers},
    [FINDING_EXPOSED_TRANSFERS] = {"bandwidth", phrase_exposed_transfers},
    [FINDING_SLOWDOWN] = {"slowdown", phrase_slowdown},
    [FINDING_THREAD_IMBALANCE] = {"thread_imbalance", phrase_thread_imbalance},
    [FINDING_THREAD_SERIAL] = {"thread_serial", phrase_thread_serial},
    [FINDING_LOCK_CONTENTION] = {"lock_contention", phrase_lock_contention},
    [FINDING_IDLE_WORKERS] = {"idle_workers", phrase_idle_workers},
    [FINDING_IDLE_CPUS] = {"idle_workers", phrase_idle_cpus, .by = "cpu"},
    [FINDING_UNUSED_RANKS] = {"idle_workers", phrase_unused_ranks},
    [FINDING_UNUSED_LANES] = {"idle_workers", phrase_unused_lanes},
    [FINDING_STARTUP] = {"startup", phrase_startup},
    [FINDING_FLUSHES] = {"tracer_overhead", phrase_flushes},
    [FINDING_UNTRACED] = {"unexplained", phrase_untraced, "waits"},
    [FINDING_UNTRACED_CALLS] = {"unexplained", phrase_untraced_calls},
    [FINDING_UNRECORDED_CALLS] = {"unexplained", phrase_unrecorded_calls},
    [FINDING_UNSEEN_WAITING] = {"unexplained", phrase_unseen_waiting},
    [FINDING_OTHER_STATES] = {"unexplained", phrase_other_states, "profile"},
    [FINDING_EMPTY_RANKS] = {"unexplained", phrase_empty_ranks},
    [FINDING_MANY_CAUSES] = {"unexplained", phrase_many_causes, "efficiency"},
    [FINDING_UNFINISHED] = {"unexplained", phrase_unfinished, "efficiency"},
    [FINDING_HEALTHY] = {"healthy", phrase_healthy, "phases"},
};

const char *sentence_kind(FindingKind kind)
{
    return KINDS[kind].name;
}

Text sentence_of(const Wording *wording, const Finding *finding)
{
    const char *words = KINDS[finding->kind].phrase(wording, finding);
    /* A lane's own name keeps its spelling. */
    bool is_ours = text_starts(text_of(words), "rank ") || text_starts(text_of(words), "ranks ");
    return text_format(wording->arena, "%c%s", is_ours ? 'R' : words[0], words + 1);
}

Target sentence_target(const Finding *finding)
{
    const char *view = KINDS[finding->kind].view;
    return (Target){.view = view ? view : "timeline",
                    .by = KINDS[finding->kind].by,
                    .has_lane = finding->focus != NO_LANE,
                    .lane = finding->focus,
                    .zooms = true,
                    .has_time = !view && finding->evidence.to > finding->evidence.from,
                    .time = finding->evidence.from,
                    .end = finding->evidence.to};
}

const char *sentence_on_lanes(const Scope *scope)
{
    const Trace *trace = scope->trace;
    if (!scope->request.rank && !scope->request.lane)
        return NULL;
    if (!trace->trimmed)
        return "Findings are of all lanes in the trace, and not only of the selected ones.";
    EACH (id, trace->order) {
        const Lane *lane = &trace->lanes.at[*id];
        if (!lane->dropped && lane->tracks.count && !scope->selection.has[*id])
            return "Findings are of all lanes that were kept, and not only of the selected ones.";
    }
    return NULL;
}
