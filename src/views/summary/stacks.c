#include "views/summary/stacks.h"

#include "trace/overlap.h"
#include "trace/symbol.h"
#include "views/stack/where.h"

static void add_stack(const Overview *overview, const StackGroup *group)
{
    enum { MOST_FRAMES = 16 };
    const Trace *trace = overview->scope.trace;
    Report *report = overview->report;
    Buffer lanes = {0};
    where_spell_lanes(&lanes, trace, &group->lanes);
    report_add_part(report, "%s%.*s at the end",
                    trace->lanes.at[group->lanes.at[0]].rank == NO_RANK ? ""
                    : strpbrk(buffer_terminated(&lanes), ",-")          ? "Ranks "
                                                                        : "Rank ",
                    SHOWN(buffer_text(&lanes)));
    buffer_free(&lanes);
    RowList stack = overlap_stack(group->track, group->top);
    for (size_t depth = 0; depth < MIN(stack.count, MOST_FRAMES); depth++) {
        ReportLine *line =
            report_add(report, LINE_FACT, "", "%*s%s", (int)depth, "",
                       symbol_label(trace, state_name(group->track, stack.at[depth])).at);
        line->extra = report_extra(depth);
        line->target = (Target){.view = "where", .has_lane = true, .lane = group->lanes.at[0]};
    }
    free(stack.at);
}

bool stacks_report(const Overview *overview)
{
    enum { MOST_STACKS = 4 };
    const Findings *findings = &overview->diagnosis.findings;
    if (!findings->count || findings->at[0].kind != FINDING_HANG)
        return true;
    Scope scope = *overview->whole;
    StackGroups groups;
    bool found = where_find(&scope, &groups);
    for (size_t i = 0; found && i < MIN(groups.count, MOST_STACKS); i++)
        if (groups.at[i].top != NO_ROW)
            add_stack(overview, &groups.at[i]);
    stack_groups_free(&groups);
    return found;
}
