#include "views/summary/findings.h"

#include "views/findings/sentence.h"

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
            ->target = sentence_target(finding);
    }
    if (diagnosis->findings.count && sentence_on_lanes(scope))
        report_add(report, LINE_FACT, "", "%s", sentence_on_lanes(scope));
    if (diagnosis->polls)
        report_add(report, LINE_FACT, "", SENTENCE_ON_POLLING);
}
