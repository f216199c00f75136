#include "views/summary/findings.h"

#include "base/sort.h"
#include "views/figures/waits.h"
#include "views/stack/where.h"
#include "views/summary/diagnosis.h"

#include <stdio.h>

enum { MOST_FINDINGS = 5 };
#define HEALTHY_EFFICIENCY 0.8

void diagnosis_add(Diagnosis *diagnosis, double loss, Target target, const char *format, ...)
{
    char sentence[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    if (loss >= NOTABLE)
        *PUSH(diagnosis->findings) =
            (Finding){loss, text_keep(diagnosis->arena, text_of(sentence)), target};
}

const char *diagnosis_title(const Diagnosis *diagnosis, const LaneId *lanes, size_t count,
                            bool capital)
{
    enum { LONGEST_LIST = 24 };
    const Trace *trace = diagnosis->scope->trace;
    const Lane *first = &trace->lanes.at[lanes[0]];
    Buffer title = {0};
    if (text_is(TEXT("rank"), diagnosis->lanes)) {
        buffer_format(&title, "%cank%s ", capital ? 'R' : 'r', count > 1 ? "s" : "");
        where_spell_lanes(&title, trace, &(Ids){(LaneId *)lanes, count, count});
        if (title.count > LONGEST_LIST) {
            title.count = 0;
            buffer_format(&title, "%zu ranks, among them rank %d,", count, first->rank);
        }
    } else {
        buffer_format(&title, "%.*s", SHOWN(trace_text(trace, first->name)));
        if (trace->ranks > 1 && first->rank != NO_RANK)
            buffer_format(&title, " (rank %d)", first->rank);
        if (count > 1)
            buffer_format(&title, " and %zu other %s%s", count - 1, diagnosis->lanes,
                          count > 2 ? "s" : "");
    }
    const char *kept = text_keep(diagnosis->arena, buffer_text(&title)).at;
    buffer_free(&title);
    return kept;
}

static int by_loss(const void *a, const void *b)
{
    const Finding *left = a, *right = b;
    int order = ORDER(right->loss, left->loss);
    return order ? order : text_compare(left->text, right->text);
}

static void add_verdict(const Diagnosis *diagnosis, Report *report)
{
    const Efficiency *efficiency = &diagnosis->efficiency;
    const char *verdict =
        efficiency->useful.tracks.count == 1
            ? "Only one lane computes, so there is nothing to balance"
        : efficiency->all.parallel >= HEALTHY_EFFICIENCY
            ? text_format(diagnosis->arena, "The %s is healthy", diagnosis->period).at
            : "No single cause stands out";
    report_add(report, LINE_FINDING, "", "%s: %s of the time is %s.", verdict,
               units_percent(efficiency->all.parallel).text,
               efficiency->useful.outside_mpi ? "outside MPI calls" : "useful computation")
        ->target.view = "efficiency";
}

static void add_factors(Factors factors, Report *report)
{
    report_add(report, LINE_HEADING, "", "Efficiency");
    const char *names[] = {"Parallel efficiency", "Load balance", "Communication"};
    const double values[] = {factors.parallel, factors.balance, factors.communication};
    for (size_t i = 0; i < COUNT(names); i++) {
        ReportLine *line = report_add(report, LINE_SHARE, names[i], "%s", "");
        line->share = values[i];
        line->target.view = "efficiency";
    }
}

static void measure_waiting(Diagnosis *diagnosis)
{
    const Waits *waits = diagnosis->waits;
    Wide total = 0;
    EACH (track, diagnosis->efficiency.useful.tracks) {
        if (!waits->calls[(*track)->lane])
            continue;
        *PUSH(diagnosis->callers) = (*track)->lane;
        EACH (wait, waits->of_lane[(*track)->lane])
            total += window_clip(diagnosis->scope->selection.window, wait->from, wait->until);
    }
    diagnosis->waiting =
        (double)total / diagnosis->length / (double)MAX(diagnosis->callers.count, 1);
}

static void diagnose(Diagnosis *diagnosis)
{
    Scope *scope = diagnosis->scope;
    const Trace *trace = scope->trace;
    Window window = scope->selection.window;
    bool ranked = !diagnosis->efficiency.threaded;
    EACH (track, diagnosis->efficiency.useful.tracks)
        ranked &= trace->lanes.at[(*track)->lane].rank != NO_RANK;
    diagnosis->lanes = ranked ? "rank" : trace->ranks ? "thread" : "lane";
    const Coverage *coverage = &trace->coverage;
    bool is_run = window.from <= coverage->window.from && window.to >= coverage->window.to &&
                  !coverage->cut_before && !coverage->cut_after;
    diagnosis->period = is_run ? "run" : "window";
    diagnosis->length = (double)(window.to - window.from);
    /* A delay cannot be traced back through ranks that are not there. */
    diagnosis->waits = trace_has_mpi(trace) && !coverage->some_lanes
                           ? waits_of(trace, scope->work, &(Error){0})
                           : NULL;
    if (diagnosis->waits)
        measure_waiting(diagnosis);
    diagnose_load(diagnosis);
    diagnose_waiting(diagnosis);
    diagnose_overhead(diagnosis);
    SORT(diagnosis->findings, by_loss);
}

static void tell(const Diagnosis *diagnosis, Report *report)
{
    bool stuck = report->lines.count && LAST(report->lines).kind == LINE_FINDING;
    for (size_t i = 0; i < MIN(diagnosis->findings.count, (size_t)MOST_FINDINGS - stuck); i++)
        report_add(report, LINE_FINDING, "", "%s", diagnosis->findings.at[i].text.at)->target =
            diagnosis->findings.at[i].target;
    if (!diagnosis->findings.count && !stuck)
        add_verdict(diagnosis, report);
    add_factors(diagnosis->efficiency.all, report);
}

bool findings_of_time(Scope *scope, Report *report)
{
    const Trace *trace = scope->trace;
    if (trace_is_debug_log(trace) || !trace_has_states(trace))
        return true;
    Diagnosis diagnosis = {.scope = scope, .arena = &report->arena};
    Error error = {0};
    if (efficiency_of(&diagnosis.efficiency, trace, &scope->selection, scope->work, &error)) {
        diagnose(&diagnosis);
        tell(&diagnosis, report);
    } else {
        report_add(report, LINE_HEADING, "", "Efficiency");
        report_add(report, LINE_FACT, "Unavailable", "%s", error.message);
    }
    efficiency_free(&diagnosis.efficiency);
    free(diagnosis.findings.at);
    free(diagnosis.callers.at);
    free(diagnosis.blamed.at);
    return work_finished(scope->work, scope->error);
}
