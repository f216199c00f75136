#include "views/faults/causes.h"

#include "analysis/fault_sites.h"
#include "query/expression.h"
#include "trace/symbol.h"
#include "views/colour.h"

enum { MOST_ENTRIES = 16 };

static const char *exception_title(const Trace *trace, const Exception *exception)
{
    return exception->name ? trace_text(trace, exception->name).at : "unknown";
}

static Colour outcome_colour(const Trace *trace, Outcome outcome)
{
    return colour_of_name(trace, outcome_name(trace, outcome));
}

void causes_exceptions(const Trace *trace, const Exceptions *exceptions, Report *report)
{
    uint64_t all = 0;
    EACH (exception, *exceptions)
        all += exception->count;
    if (!all || (exceptions->count == 1 && !exceptions->at[0].name))
        return;
    report_add_part(report, "Exceptions")->lesser = true;
    for (size_t i = 0; i < MIN(exceptions->count, MOST_ENTRIES); i++) {
        const Exception *exception = &exceptions->at[i];
        ReportLine *line =
            report_add(report, LINE_SHARE, exception_title(trace, exception), "%s trial%s",
                       units_count(exception->count).text, exception->count == 1 ? "" : "s");
        line->share = (double)exception->count / (double)all;
        line->colour = outcome_colour(trace, OUTCOME_CRASH);
        line->extra = report_extra(i - MIN(i, 2));
        line->target = (Target){.view = "crashes", .by = "exception"};
    }
}

static void add_histogram(const Trace *trace, const Exception *exception, size_t first, size_t bins,
                          Report *report)
{
    enum { TALLEST = 4 };
    ReportLine *line = report_add_strip(report, exception_title(trace, exception), bins, TALLEST);
    line->text =
        text_keep(&report->arena,
                  text_of(units_time(latency_percentile(exception, 50), NANOSECOND_DECIMALS).text));
    line->target = (Target){.view = "crashes", .by = "latency"};
    float most = 0;
    for (size_t bin = 0, before = 0; bin < bins; bin++) {
        size_t below = latency_count_below(exception, latency_edge(first + bin + 1));
        line->strip.steps[bin] =
            (StripStep){(float)(below - before), outcome_colour(trace, OUTCOME_CRASH), 0};
        most = MAX(most, line->strip.steps[bin].level);
        before = below;
    }
    for (size_t bin = 0; bin < bins; bin++)
        line->strip.steps[bin].level /= MAX(most, 1);
}

void causes_latencies(const Trace *trace, const Exceptions *exceptions, Report *report)
{
    enum { MOST_HISTOGRAMS = 6 };
    size_t first = SIZE_MAX, end = 0, shown = 0;
    EACH (exception, *exceptions) {
        if (!exception->latencies.count)
            continue;
        first = MIN(first, latency_bin(exception->latencies.at[0].key));
        end = MAX(end, latency_bin(LAST(exception->latencies).key) + 1);
    }
    if (!end)
        return;
    first -= first % LATENCY_BINS_PER_DECADE;
    report_add(report, LINE_HEADING, "", "Time from the fault to the exception");
    report_add(report, LINE_RULER, "", "median");
    for (size_t bin = first; bin < end; bin += LATENCY_BINS_PER_DECADE)
        report_add_mark(report, (double)(bin - first) / (double)(end - first),
                        units_time(latency_edge(bin), NANOSECOND_DECIMALS).text,
                        (int64_t)(bin / LATENCY_BINS_PER_DECADE));
    EACH (exception, *exceptions) {
        if (!exception->latencies.count || shown == MOST_HISTOGRAMS)
            continue;
        add_histogram(trace, exception, first, end - first, report);
        LAST(report->lines).extra = report_extra(shown++);
    }
}

/* Its bar has the share of each kind of failure, crashes first. */
static void add_site(const Trace *trace, const FaultSite *site, const char *column, bool by_crashes,
                     Report *report)
{
    static const Outcome FAILURES[] = {OUTCOME_CRASH, OUTCOME_SDC, OUTCOME_HANG, OUTCOME_TRAP,
                                       OUTCOME_POTENTIAL_DUE};
    uint64_t count =
        by_crashes ? site->outcomes[OUTCOME_CRASH] : site->decided - site->outcomes[OUTCOME_MASKED];
    ReportLine *line =
        report_add(report, LINE_SHARE, symbol_label(trace, site->name).at, "%s of %s",
                   units_count(count).text, units_count(site->decided).text);
    line->share = (double)count / (double)site->decided;
    Buffer where = {0};
    buffer_format(&where, "%s == ", column);
    expression_add_literal(&where, cell_name(trace, site->name));
    line->target =
        (Target){.view = "trials", .where = text_keep(&report->arena, buffer_text(&where)).at};
    buffer_free(&where);
    for (size_t i = 0; i < COUNT(FAILURES); i++)
        if (site->outcomes[FAILURES[i]])
            report_add_piece(report, (double)site->outcomes[FAILURES[i]] / (double)site->decided,
                             "", outcome_colour(trace, FAILURES[i]));
}

void causes_sites(const Trace *trace, const Mask *mask, Report *report)
{
    static const struct {
        int column;
        const char *name, *title;
    } KINDS[] = {{TRIAL_INSTRUCTION, "instruction", "Instructions"},
                 {TRIAL_OPCODE, "opcode", "Opcodes"},
                 {TRIAL_KERNEL, "kernel", "Kernels"}};
    for (size_t kind = 0; kind < COUNT(KINDS); kind++) {
        FaultSites sites = fault_sites_of(trace, mask, KINDS[kind].column);
        for (size_t i = 0; sites.count > 1 && i < MIN(sites.count, MOST_ENTRIES); i++) {
            bool by_crashes = sites.at[0].outcomes[OUTCOME_CRASH];
            if (sites.at[i].outcomes[OUTCOME_MASKED] == sites.at[i].decided)
                break;
            if (!i)
                report_add_part(report, "%s that %s most", KINDS[kind].title,
                                by_crashes ? "crash" : "fail")
                    ->lesser = kind > 0;
            add_site(trace, &sites.at[i], KINDS[kind].name, by_crashes, report);
            LAST(report->lines).extra = report_extra(i - MIN(i, kind ? 0 : 2));
        }
        free(sites.at);
    }
}
