#include "views/summary/findings.h"

#include "views/findings/sentence.h"

/* Its figures are of the main part, so those of the pane that it leads to must be too. */
static Target target_of(const Overview *overview, const Finding *finding)
{
    Target target = sentence_target(finding), main = overview_target(overview, target.view);
    if (target.has_time || target.period || finding->kind == FINDING_STARTUP)
        return target;
    target.period = main.period;
    target.time = main.time;
    target.end = main.end;
    return target;
}

void findings_report(const Overview *overview)
{
    enum { MOST_FINDINGS = 5, LONGEST_SENTENCE = 1023 };
    const Scope *scope = overview->whole;
    const Diagnosis *diagnosis = &overview->diagnosis;
    Report *report = overview->report;
    Wording wording = wording_new(scope->trace, diagnosis, scope->selection.window, &report->arena);
    for (size_t i = 0; i < MIN(diagnosis->findings.count, MOST_FINDINGS); i++) {
        const Finding *finding = &diagnosis->findings.at[i];
        report_add(report, LINE_FINDING, "", "%.*s", LONGEST_SENTENCE,
                   sentence_of(&wording, finding).at)
            ->target = target_of(overview, finding);
    }
    if (diagnosis->findings.count && sentence_on_lanes(scope))
        report_add(report, LINE_FACT, "", "%s", sentence_on_lanes(scope));
    if (diagnosis->polls)
        report_add(report, LINE_FACT, "", SENTENCE_ON_POLLING);
}
