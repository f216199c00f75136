#include "views/faults/report.h"

#include "views/colour.h"
#include "views/faults/causes.h"
#include "views/faults/parts.h"
#include "views/faults/rates.h"
#include "views/faults/trials.h"

extern const View CRASHES_VIEW;

static Target figures_by(const char *key)
{
    return (Target){.view = CRASHES_VIEW.name, .by = key};
}

static Target trials_with(Report *report, Outcome outcome)
{
    return (Target){.view = TRIALS_VIEW.name,
                    .where =
                        text_format(&report->arena, "outcome == %s", outcome_text(outcome)).at};
}

static void find_exception(const Trace *trace, const Exceptions *exceptions, Report *report)
{
    const Exception *commonest = NULL;
    EACH (exception, *exceptions)
        commonest = !commonest && exception->name ? exception : commonest;
    if (commonest) {
        int64_t median = latency_percentile(commonest, 50);
        report_add(report, LINE_FINDING, "",
                   "The commonest exception is %s, in %s of the trials%s%s.",
                   trace_text(trace, commonest->name).at, units_count(commonest->count).text,
                   median < 0 ? "" : ", after a median of ",
                   median < 0 ? "" : units_time(median, NANOSECOND_DECIMALS).text)
            ->target = figures_by("exception");
    }
}

static void add_findings(const Trace *trace, const Exceptions *exceptions,
                         const OutcomeCounts *counts, Report *report)
{
    uint64_t sdc = counts->outcomes[OUTCOME_SDC], decided = outcomes_decided(counts);
    if (!decided) {
        report_add(report, LINE_FINDING, "", "%s", rates_denominator(counts, &report->arena).at)
            ->target = trials_with(report, OUTCOME_NONE);
        return;
    }
    report_add(report, LINE_FINDING, "",
               "Silent data corruption in %s of %s trials with an outcome: %s at 95%% confidence.",
               units_count(sdc).text, units_count(decided).text,
               rates_label(rate_of(sdc, decided)).text)
        ->target = figures_by("outcome");
    if (counts->detected)
        report_add(report, LINE_FINDING, "", "Detectors caught %s of those: %s.",
                   units_count(counts->detected).text,
                   rates_label(rate_of(counts->detected, sdc)).text)
            ->target = figures_by("detector");
    find_exception(trace, exceptions, report);
    if (counts->outcomes[OUTCOME_NONE] * 10 > counts->trials)
        report_add(report, LINE_FINDING, "",
                   "%s of %s trials have no outcome, and are left out of the rates.",
                   units_count(counts->outcomes[OUTCOME_NONE]).text,
                   units_count(counts->trials).text)
            ->target = trials_with(report, OUTCOME_NONE);
}

static void add_figures(const Trace *trace, const OutcomeCounts *counts, Report *report)
{
    report_add_part(report, "Outcomes");
    for (Outcome outcome = 0; outcomes_decided(counts) && outcome < OUTCOME_NONE; outcome++) {
        if (!outcome_is_possible(trace, outcome))
            continue;
        Rate rate = rate_of(counts->outcomes[outcome], outcomes_decided(counts));
        ReportLine *line = report_add(report, LINE_SHARE, outcome_text(outcome), "%s (%s to %s)",
                                      units_count(counts->outcomes[outcome]).text,
                                      units_percent(rate.low).text, units_percent(rate.high).text);
        line->colour = colour_of_name(trace, outcome_name(trace, outcome));
        line->share = rate.value;
        line->target = trials_with(report, outcome);
    }
    report_add(report, LINE_FACT, "Trials", "%s, of which %s with an outcome",
               units_count(counts->trials).text, units_count(outcomes_decided(counts)).text)
        ->target = (Target){.view = TRIALS_VIEW.name};
    if (counts->activated)
        report_add(report, LINE_FACT, "Activated", "%s, of which %s failed",
                   units_count(counts->activated).text,
                   units_percent(rate_of(counts->activated_failures, counts->activated).value).text)
            ->target = (Target){.view = CRASHES_VIEW.name, .where = "fate == activated"};
}

bool crashes_report(Scope *scope, Report *report)
{
    if (!trace_has_campaign(scope->trace))
        return true;
    Table *trials = trials_filtered(scope, false);
    if (!trials)
        return false;
    OutcomeCounts counts = outcomes_count(scope->trace, trials_mask(trials));
    Exceptions exceptions =
        scope->quick ? (Exceptions){0} : exceptions_find(scope->trace, trials_mask(trials));
    add_findings(scope->trace, &exceptions, &counts, report);
    parts_report(scope->trace, trials_mask(trials), report);
    causes_latencies(scope->trace, &exceptions, report);
    add_figures(scope->trace, &counts, report);
    if (!scope->quick)
        causes_sites(scope->trace, trials_mask(trials), report);
    causes_exceptions(scope->trace, &exceptions, report);
    exceptions_free(&exceptions);
    table_free(trials);
    return true;
}
