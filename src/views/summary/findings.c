#include "views/summary/findings.h"

#include "analysis/detectors.h"
#include "base/sort.h"
#include "views/figures/efficiency.h"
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

typedef ARRAY(Sentence) Sentences;

/* What is said if nothing was found. */
static Text verdict_of(const Wording *wording)
{
    const Efficiency *efficiency = wording->diagnosis->efficiency;
    const UsefulTracks *useful = &efficiency->useful;
    const char *verdict = useful->tracks.count == 1 && useful->hosts
                              ? "Only one lane computes, so there is nothing to balance"
                          : efficiency->all.parallel >= HEALTHY_EFFICIENCY
                              ? text_format(wording->arena, "The %s is healthy", wording->period).at
                              : "No single cause stands out";
    return text_format(wording->arena, "%s: %s of the %stime is %s.", verdict,
                       units_percent(efficiency->all.parallel).text,
                       useful->by_cpu  ? "CPUs' "
                       : useful->hosts ? ""
                                       : "GPUs' ",
                       useful->outside_mpi ? "outside MPI calls" : "useful computation");
}

static void add_factors(const char *heading, Factors factors, Report *report)
{
    report_add(report, LINE_HEADING, "", "%s", heading);
    const char *names[] = {"Parallel efficiency", "Load balance", "Communication"};
    const double values[] = {factors.parallel, factors.balance, factors.communication};
    for (size_t i = 0; i < COUNT(names); i++) {
        ReportLine *line = report_add(report, LINE_SHARE, names[i], "%s", "");
        line->share = values[i];
        line->target.view = "efficiency";
    }
}

/* Hosts that only drive devices lose nothing by computing little, unless ranks wait for it. */
static bool matters_beside_devices(const Diagnosis *diagnosis, const Finding *finding)
{
    bool of_load = finding->kind == FINDING_SLOW_LANES || finding->kind == FINDING_SERIAL_SECTION ||
                   finding->kind == FINDING_UNDERLOADED_LANE;
    return of_load ? diagnosis->waiting >= finding->loss / 2
                   : finding->kind != FINDING_OTHER_STATES;
}

static bool drives_devices(const Efficiency *efficiency)
{
    const UsefulTracks *useful = &efficiency->useful;
    return useful->hosts < useful->tracks.count &&
           !trace_type(useful->trace, useful->type)->has_tasks;
}

/* Adds the sentences on the hosts or on the devices, and returns the verdict on them. */
static Text diagnose(Scope *scope, const Efficiency *efficiency, bool devices, Report *report,
                     Sentences *sentences)
{
    const Trace *trace = scope->trace;
    Efficiency side = efficiency_side(efficiency, devices);
    if (!side.useful.tracks.count)
        return TEXT("");
    /* A delay cannot be traced back through ranks that are not there. */
    const Waits *waits = !devices && trace_has_waits(trace) && !trace->coverage.some_lanes
                             ? waits_of(trace, scope->work, &(Error){0})
                             : NULL;
    Diagnosis diagnosis = diagnosis_new(trace, &scope->selection, &side, waits, scope->work);
    detectors_run(&diagnosis);
    Wording wording = wording_new(&diagnosis, &report->arena);
    EACH (finding, diagnosis.findings)
        if (devices || !drives_devices(efficiency) || matters_beside_devices(&diagnosis, finding))
            *PUSH(*sentences) = wording_of(&wording, finding);
    Text verdict = verdict_of(&wording);
    diagnosis_free(&diagnosis);
    return verdict;
}

static void add_sentences(Scope *scope, const Efficiency *efficiency, Report *report)
{
    Sentences sentences = {0};
    Text of_hosts = diagnose(scope, efficiency, false, report, &sentences),
         of_devices = diagnose(scope, efficiency, true, report, &sentences);
    SORT(sentences, by_loss);
    /* A finding just before these, as of a hang, takes one place and rules out a verdict. */
    bool stuck = report->lines.count && LAST(report->lines).kind == LINE_FINDING;
    for (size_t i = 0; i < MIN(sentences.count, (size_t)MOST_FINDINGS - stuck); i++)
        report_add(report, LINE_FINDING, "", "%.*s", LONGEST_SENTENCE, sentences.at[i].text.at)
            ->target = sentences.at[i].target;
    if (!sentences.count && !stuck)
        report_add(report, LINE_FINDING, "", "%s", (of_devices.size ? of_devices : of_hosts).at)
            ->target.view = "efficiency";
    free(sentences.at);
}

static void add_efficiency(const Scope *scope, const Efficiency *efficiency, Report *report)
{
    const UsefulTracks *useful = &efficiency->useful;
    if (useful->hosts < useful->tracks.count)
        add_factors("Efficiency of the GPUs", efficiency_side(efficiency, true).all, report);
    if (useful->hosts)
        add_factors(useful->by_cpu                         ? "Efficiency of the CPUs"
                    : useful->hosts < useful->tracks.count ? "Efficiency of the hosts"
                                                           : "Efficiency",
                    efficiency_side(efficiency, false).all, report);
    Text left_out = efficiency_view_left_out(efficiency, scope->selection.window, &report->arena);
    if (left_out.size)
        report_add(report, LINE_FACT, "Left out", "%s", left_out.at);
}

bool findings_report(Scope *scope, Report *report)
{
    const Trace *trace = scope->trace;
    if (trace_is_debug_log(trace) || !trace_has_states(trace))
        return true;
    Efficiency efficiency;
    Error error = {0};
    if (efficiency_of(&efficiency, trace, &scope->selection, scope->work, &error)) {
        add_sentences(scope, &efficiency, report);
        add_efficiency(scope, &efficiency, report);
    } else {
        report_add(report, LINE_HEADING, "", "Efficiency");
        report_add(report, LINE_FACT, "Unavailable", "%s", error.message);
    }
    efficiency_free(&efficiency);
    return work_finished(scope->work, scope->error);
}
