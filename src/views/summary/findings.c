#include "views/summary/findings.h"

#include "analysis/detectors.h"
#include "base/sort.h"
#include "views/figures/waits.h"
#include "views/summary/wording.h"

enum { MOST_FINDINGS = 5, LONGEST_SENTENCE = 1023 };
#define HEALTHY_EFFICIENCY 0.8

static int by_loss(const void *a, const void *b)
{
    const Sentence *left = a, *right = b;
    int order = ORDER(right->loss, left->loss);
    return order ? order : text_compare(left->text, right->text);
}

/* What is said if nothing was found. */
static void add_verdict(const Wording *wording, Report *report)
{
    const Efficiency *efficiency = wording->diagnosis->efficiency;
    const char *verdict = efficiency->useful.tracks.count == 1
                              ? "Only one lane computes, so there is nothing to balance"
                          : efficiency->all.parallel >= HEALTHY_EFFICIENCY
                              ? text_format(wording->arena, "The %s is healthy", wording->period).at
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

static void add_sentences(const Diagnosis *diagnosis, Report *report)
{
    Wording wording = wording_new(diagnosis, &report->arena);
    ARRAY(Sentence) sentences = {0};
    EACH (finding, diagnosis->findings)
        *PUSH(sentences) = wording_of(&wording, finding);
    SORT(sentences, by_loss);
    /* A finding just before these, as of a hang, takes one place and rules out a verdict. */
    bool stuck = report->lines.count && LAST(report->lines).kind == LINE_FINDING;
    for (size_t i = 0; i < MIN(sentences.count, (size_t)MOST_FINDINGS - stuck); i++)
        report_add(report, LINE_FINDING, "", "%.*s", LONGEST_SENTENCE, sentences.at[i].text.at)
            ->target = sentences.at[i].target;
    if (!sentences.count && !stuck)
        add_verdict(&wording, report);
    free(sentences.at);
}

static void diagnose(Scope *scope, const Efficiency *efficiency, Report *report)
{
    const Trace *trace = scope->trace;
    /* A delay cannot be traced back through ranks that are not there. */
    const Waits *waits = trace_has_mpi(trace) && !trace->coverage.some_lanes
                             ? waits_of(trace, scope->work, &(Error){0})
                             : NULL;
    Diagnosis diagnosis = diagnosis_new(trace, &scope->selection, efficiency, waits, scope->work);
    detectors_run(&diagnosis);
    add_sentences(&diagnosis, report);
    diagnosis_free(&diagnosis);
}

bool findings_report(Scope *scope, Report *report)
{
    const Trace *trace = scope->trace;
    if (trace_is_debug_log(trace) || !trace_has_states(trace))
        return true;
    Efficiency efficiency;
    Error error = {0};
    if (efficiency_of(&efficiency, trace, &scope->selection, scope->work, &error)) {
        diagnose(scope, &efficiency, report);
        add_factors(efficiency.all, report);
    } else {
        report_add(report, LINE_HEADING, "", "Efficiency");
        report_add(report, LINE_FACT, "Unavailable", "%s", error.message);
    }
    efficiency_free(&efficiency);
    return work_finished(scope->work, scope->error);
}
