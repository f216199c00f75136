#include "views/summary/findings.h"

#include "views/figures/efficiency.h"
#include "views/figures/waits.h"
#include "views/findings/sentence.h"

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

static bool add_sentences(Scope *scope, Report *report)
{
    enum { MOST_FINDINGS = 5, LONGEST_SENTENCE = 1023 };
    Diagnosis diagnosis;
    bool made = diagnosis_of(&diagnosis, scope->trace, scope->selection.window,
                             scope->request.iteration, scope->work, scope->error);
    Wording wording =
        wording_new(scope->trace, &diagnosis, scope->selection.window, &report->arena);
    for (size_t i = 0; made && i < MIN(diagnosis.findings.count, MOST_FINDINGS); i++) {
        const Finding *finding = &diagnosis.findings.at[i];
        report_add(report, LINE_FINDING, "", "%.*s", LONGEST_SENTENCE,
                   sentence_of(&wording, finding).at)
            ->target = sentence_target(finding);
    }
    if (made && diagnosis.findings.count && (scope->request.rank || scope->request.lane))
        report_add(report, LINE_FACT, "", SENTENCE_ON_LANES);
    if (made && diagnosis.polls)
        report_add(report, LINE_FACT, "", SENTENCE_ON_POLLING);
    findings_free(&diagnosis.findings);
    return made;
}

bool findings_report(Scope *scope, Report *report)
{
    const Trace *trace = scope->trace;
    if (!trace_has_states(trace))
        return true;
    if (!add_sentences(scope, report))
        return false;
    if (trace_is_debug_log(trace))
        return true;
    Efficiency efficiency;
    Error error = {0};
    if (efficiency_of(&efficiency, trace, &scope->selection, scope->work, &error)) {
        add_efficiency(scope, &efficiency, report);
    } else {
        report_add(report, LINE_HEADING, "", "Efficiency");
        report_add(report, LINE_FACT, "Unavailable", "%s", error.message);
    }
    efficiency_free(&efficiency);
    return work_finished(scope->work, scope->error);
}
