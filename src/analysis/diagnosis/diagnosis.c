#include "analysis/diagnosis/diagnosis.h"

#include "analysis/diagnosis/bookkeeping.h"
#include "analysis/diagnosis/culprit.h"
#include "analysis/diagnosis/detectors.h"
#include "analysis/diagnosis/hang.h"
#include "analysis/main_part.h"
#include "base/sort.h"
#include "base/stream.h"
#include "query/select.h"

#include <math.h>

/* A run that loses more than this in all is not healthy, though no one cause is notable. */
#define MOST_HEALTHY_LOSS 0.2
/* A small loss is told only of ranks that compute so many times as long as the others. */
#define LEAST_SLOW_RATIO 1.03
enum { MOST_SMALL_FINDINGS = 2 };

/* The part of the window that lies in the main part, or all of it if none does. */
static bool narrow_to_main(const Trace *trace, Window *window, Work *work, Error *error)
{
    Window main;
    if (!main_part_of(trace, work, &main, error))
        return false;
    if (window_clip(*window, main.from, main.to))
        *window = (Window){MAX(window->from, main.from), MIN(window->to, main.to), false};
    return true;
}

const Waits *diagnosis_waits(const Trace *trace, Work *work)
{
    /* A delay cannot be traced back through ranks that are not there. */
    return trace->coverage.some_lanes ? NULL : waits_of(trace, work, &(Error){0});
}

/* Hosts that only drive devices lose nothing by being idle, unless a rank waits for them. */
static void drop_idling(Findings *findings, size_t first, bool has_waits)
{
    size_t kept = first;
    for (size_t i = first; i < findings->count; i++) {
        Finding *finding = &findings->at[i];
        bool by_totals = finding->kind == FINDING_SLOW_RANKS || finding->kind == FINDING_GRADIENT ||
                         finding->kind == FINDING_SERIAL_SECTION ||
                         finding->kind == FINDING_THREAD_SERIAL;
        if (finding->kind == FINDING_OTHER_STATES || (by_totals && !has_waits))
            free(finding->lanes.at);
        else
            findings->at[kept++] = *finding;
    }
    findings->count = kept;
}

/* A burst goes by the function that has most of it, and may hold others too. */
static double time_in_code(const Evidence *evidence, const Phase *phase)
{
    enum { SMALL_PART = 10 };
    double own = culprit_own_time(evidence->trace, evidence->selection, phase->code.name);
    return own * SMALL_PART > (double)phase->total ? own : (double)phase->total;
}

static Finding verdict_of(const Evidence *evidence)
{
    const Efficiency *efficiency = evidence->efficiency;
    const Phase *largest = NULL;
    double all = 0;
    EACH (phase, evidence->ledgers.phases) {
        largest = !largest || phase->total > largest->total ? phase : largest;
        all += (double)phase->total;
    }
    Finding verdict = finding_new(FINDING_HEALTHY);
    verdict.ratio = efficiency->all.parallel;
    verdict.count = efficiency->useful.tracks.count;
    verdict.of_devices = !efficiency->useful.hosts;
    verdict.peer = evidence->traffic.master;
    verdict.evidence = evidence->selection->window;
    if (largest) {
        verdict.code = largest->code;
        verdict.peak = fmin(time_in_code(evidence, largest) / all, 1);
    }
    return verdict;
}

/* Adds the findings on the hosts or on the devices, and sets the verdict on them. */
static void judge(Diagnosis *diagnosis, Evidence evidence, const Efficiency *whole, bool devices,
                  Finding *verdict)
{
    Efficiency side = efficiency_side(whole, devices);
    const UsefulTracks *all = &whole->useful;
    if (!side.useful.tracks.count)
        return;
    /* A runtime's workers of both kinds share one pool of tasks. */
    bool pooled = all->hosts && useful_are_workers(all);
    evidence.efficiency = &side;
    evidence.all_waits = diagnosis_waits(evidence.trace, evidence.work);
    evidence.waits = devices ? NULL : evidence.all_waits;
    evidence.available = side.length * (double)(pooled ? all : &side.useful)->tracks.count;
    size_t first = diagnosis->findings.count;
    evidence_gather(&evidence);
    detectors_run(&evidence);
    EACH (ledger, evidence.ledgers.all)
        diagnosis->polls |= ledger->polls;
    if (!devices && !pooled && all->hosts < all->tracks.count)
        drop_idling(&diagnosis->findings, first, evidence.waits);
    if (!devices || !pooled)
        *verdict = verdict_of(&evidence);
    evidence_free(&evidence);
}

/* Where threads take turns, one that waits costs nothing unless its CPU stands idle. */
static void judge_cpus(Diagnosis *diagnosis, const Efficiency *efficiency, Finding *verdict)
{
    *verdict = finding_new(FINDING_HEALTHY);
    verdict->ratio = efficiency->all.parallel;
    verdict->count = efficiency->useful.tracks.count;
    Finding idle = *verdict;
    idle.kind = FINDING_IDLE_CPUS;
    idle.loss = 1 - idle.ratio;
    if (idle.loss >= NOTABLE_LOSS)
        *PUSH(diagnosis->findings) = idle;
}

static int by_loss(const void *a, const void *b)
{
    const Finding *left = a, *right = b;
    int order = ORDER(right->kind == FINDING_HANG, left->kind == FINDING_HANG);
    order = order ? order : ORDER(right->loss, left->loss);
    return order ? order : ORDER(left->kind, right->kind);
}

/* Every run has a little noise, which singles nobody out and cannot be mended. */
static bool is_jitter(const Finding *finding, size_t ranks)
{
    bool of_work = finding->kind == FINDING_SLOW_RANKS || finding->kind == FINDING_MOVING_IMBALANCE;
    return of_work && 2 * finding->lanes.count > ranks && finding->ratio < UNUSUAL_RATIO;
}

/* What is not worth telling of a healthy run. */
static bool is_noise(const Finding *finding, size_t ranks)
{
    bool of_totals = finding->kind == FINDING_SLOW_RANKS || finding->kind == FINDING_GRADIENT;
    return finding->kind >= FINDING_UNTRACED || is_jitter(finding, ranks) ||
           ((finding->kind == FINDING_LATENCY || finding->bytes < 0) &&
            finding->count < MANY_CALLS) ||
           (finding->kind == FINDING_STRAGGLERS && 2 * finding->lanes.count > ranks) ||
           (of_totals && finding->ratio < LEAST_SLOW_RATIO) ||
           (finding->kind == FINDING_MOVING_IMBALANCE &&
            (2 * finding->lanes.count > ranks || finding->ratio < UNUSUAL_RATIO));
}

static void keep_notable(Findings *findings, Finding verdict, const Trace *trace)
{
    SORT(*findings, by_loss);
    size_t notable = 0;
    EACH (finding, *findings) {
        notable += finding->kind == FINDING_HANG || finding->loss >= NOTABLE_LOSS;
        verdict.loss += finding->loss;
    }
    size_t kept = 0, ranks = trace->ranks ? trace->ranks : verdict.count;
    EACH (finding, *findings) {
        /* A larger cause magnifies the jitter, as a chain of transfers does. */
        if (notable ? finding < findings->at + notable && !(kept && is_jitter(finding, ranks))
                    : kept < MOST_SMALL_FINDINGS && !is_noise(finding, ranks))
            findings->at[kept++] = *finding;
        else
            free(finding->lanes.at);
    }
    findings->count = kept;
    if (notable)
        return;
    verdict.kind = verdict.loss > MOST_HEALTHY_LOSS             ? FINDING_MANY_CAUSES
                   : trace->partial || trace_lacks_lanes(trace) ? FINDING_UNFINISHED
                                                                : FINDING_HEALTHY;
    verdict.loss = verdict.kind == FINDING_UNFINISHED ? NAN : verdict.loss;
    PUSH(*findings);
    memmove(findings->at + 1, findings->at, kept * sizeof verdict);
    findings->at[0] = verdict;
}

static void add_startup(Diagnosis *diagnosis, Window window)
{
    Window main = diagnosis->main;
    Finding finding = finding_new(FINDING_STARTUP);
    finding.time = main.from - window.from;
    finding.other_time = window.to - main.to;
    finding.loss = (double)(finding.time + finding.other_time) / (double)(window.to - window.from);
    finding.evidence = finding.time >= finding.other_time ? (Window){window.from, main.from, false}
                                                          : (Window){main.to, window.to, false};
    if (finding.loss >= NOTABLE_LOSS)
        *PUSH(diagnosis->findings) = finding;
}

static bool look_for_losses(Diagnosis *diagnosis, Evidence evidence, Error *error)
{
    Efficiency efficiency;
    bool known =
        efficiency_of(&efficiency, evidence.trace, evidence.selection, evidence.work, error) &&
        mpi_prepare(evidence.trace, evidence.work, error);
    Finding verdict;
    if (known && efficiency.useful.by_cpu) {
        judge_cpus(diagnosis, &efficiency, &verdict);
    } else if (known) {
        judge(diagnosis, evidence, &efficiency, false, &verdict);
        judge(diagnosis, evidence, &efficiency, true, &verdict);
    }
    if (known)
        keep_notable(&diagnosis->findings, verdict, evidence.trace);
    diagnosis->threaded = efficiency.threaded;
    diagnosis->outside_mpi = efficiency.useful.outside_mpi;
    diagnosis->by_cpu = efficiency.useful.by_cpu;
    efficiency_free(&efficiency);
    return known && work_finished(evidence.work, error);
}

static bool diagnose(Diagnosis *diagnosis, const Trace *trace, const Selection *selection,
                     const char *marker, Work *work, Error *error)
{
    if (!hang_find(trace, selection, &diagnosis->findings, work, error))
        return false;
    if (trace_is_debug_log(trace)) {
        error_set(&diagnosis->unavailable, ERROR_UNAVAILABLE,
                  "logging slows the calls that it logs, so their times say little");
        return true;
    }
    /* The phases come first, since the search for iterations can then use any stacks that they have
     * made. */
    if (!narrow_to_main(trace, &diagnosis->main, work, error) ||
        !ledgers_prepare(trace, work, error) ||
        !(diagnosis->iterations = iterations_of(trace, marker, work, error)))
        return false;
    /* What comes after a hang has begun is only its result. */
    Selection main = *selection;
    main.window = diagnosis->main;
    if (diagnosis->findings.count)
        main.window.to =
            CLAMP(diagnosis->findings.at[0].evidence.from, main.window.from, main.window.to);
    Evidence evidence = {.trace = trace,
                         .selection = &main,
                         .iterations = diagnosis->iterations,
                         .work = work,
                         .findings = &diagnosis->findings};
    if (look_for_losses(diagnosis, evidence, error)) {
        add_startup(diagnosis, selection->window);
        return true;
    }
    diagnosis->unavailable = *error;
    return error->kind == ERROR_UNAVAILABLE;
}

/* Its iterations are only marked as there or not, since they are a memo of their own. */
static void pass_diagnosis(Stream *stream, Diagnosis *diagnosis)
{
    STREAM(stream, *diagnosis);
    STREAM_ARRAY(stream, diagnosis->findings);
    EACH (finding, diagnosis->findings) {
        STREAM_ARRAY(stream, finding->lanes);
        STREAM_ARRAY(stream, finding->others);
    }
}

bool diagnosis_of(Diagnosis *diagnosis, const Trace *trace, Window window, const char *marker,
                  Work *work, Error *error)
{
    *diagnosis = (Diagnosis){.main = window};
    Memos *memos = &trace->cache->memos;
    MemoKey key = {"diagnosis", window, .text = text_of(marker)};
    Text kept = memos_find(memos, key);
    if (kept.at) {
        pass_diagnosis(&(Stream){.input = kept}, diagnosis);
        return !diagnosis->iterations ||
               (diagnosis->iterations = iterations_of(trace, marker, work, error));
    }
    Selection all = {.window = window};
    bool made = select_lanes(&all, trace, &(LaneChoice){.only = NO_LANE}, error) &&
                diagnose(diagnosis, trace, &all, marker, work, error);
    select_free(&all);
    if (made && !work_stopped(work)) {
        Buffer bytes = {0};
        pass_diagnosis(&(Stream){&bytes}, diagnosis);
        memos_keep(memos, key, bytes.at, bytes.count);
    }
    return made;
}
