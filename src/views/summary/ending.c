#include "views/summary/ending.h"

#include "analysis/open_calls.h"
#include "analysis/useful.h"
#include "trace/symbol.h"
#include "views/stack/where.h"

static void spell_call(Buffer *text, const Trace *trace, const Finding *finding)
{
    int32_t rank = trace->lanes.at[finding->lanes.at[0]].rank;
    bool several = false;
    EACH (lane, finding->lanes)
        several |=
            lane > finding->lanes.at && (rank == NO_RANK || trace->lanes.at[*lane].rank != rank);
    buffer_format(text, "%s%s%s ", text->count ? "; " : "", rank == NO_RANK ? "lane" : "rank",
                  several ? "s" : "");
    where_spell_lanes(text, trace, &finding->lanes);
    buffer_format(text, " in %.*s", SHOWN(symbol_label(trace, finding->name)));
}

static void tell(const Trace *trace, const Findings *findings, Report *report)
{
    enum { MOST_CALLS = 3 };
    Buffer text = {0};
    for (size_t i = 0; i < MIN(findings->count, MOST_CALLS); i++)
        spell_call(&text, trace, &findings->at[i]);
    if (findings->count)
        report_add(report, LINE_FINDING, "", "The trace ends with calls still open%s: %.900s%s.",
                   problems_count(&trace->problems, PROBLEM_TORN)
                       ? ", though torn lines may have lost their exits"
                       : "",
                   buffer_terminated(&text), findings->count > MOST_CALLS ? "; and others" : "")
            ->target.view = "where";
    buffer_free(&text);
}

bool ending_report(Scope *scope, Report *report)
{
    const Trace *trace = scope->trace;
    if (!scope->selection.window.closed || trace->coverage.cut_after ||
        !mpi_prepare(trace, scope->work, scope->error) ||
        !open_calls_are_possible(trace, &scope->selection))
        return true;
    StackGroups groups;
    Scope stack = *scope;
    stack.request.type = NULL;
    bool known = where_find(&stack, &groups);
    Findings findings = open_calls_find(trace, &groups);
    tell(trace, &findings, report);
    findings_free(&findings);
    stack_groups_free(&groups);
    return known;
}
