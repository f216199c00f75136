/* The diff view: what changed from one run to another, and how several runs scale. */
#include "views/diff/changes.h"
#include "views/diff/scaling.h"
#include "views/diff/timelines.h"
#include "views/runs.h"

typedef struct {
    bool runs, phases;
    Split split;
} Grouping;

static bool read_grouping(const Scope *scope, Grouping *grouping)
{
    const TextList *by = scope->request.by;
    *grouping = (Grouping){.runs = by ? text_is(text_trim(text_of(by->text)), "run")
                                      : scope->runs.count > DIFF_RUNS};
    for (size_t i = 0; !grouping->runs && i < list_count(by); i++) {
        if (text_is(by->at[i], "lane") || text_is(by->at[i], "rank"))
            grouping->split =
                MAX(grouping->split, text_is(by->at[i], "lane") ? SPLIT_BY_LANE : SPLIT_BY_RANK);
        else if (text_is(by->at[i], "phase"))
            grouping->phases = true;
        else if (!text_is(by->at[i], "name") && !text_is(by->at[i], "type"))
            return FAIL(scope->error, ERROR_USAGE,
                        "runs are compared by run alone, or by name, phase, rank or lane, not by "
                        "'%.*s'",
                        SHOWN(by->at[i]));
    }
    return true;
}

/* Runs have no names, so patterns are left to choose those of the timelines. */
static bool make_runs(Scope *scope, Table *table)
{
    if (!scaling_table(scope, table))
        return false;
    table_note(table, "Scaling is against A, for one problem size.%s",
               period_is_given(&scope->request.time) ? "" : " --time main leaves start-up out.");
    Scope own = *scope;
    own.request = (Request){.where = scope->request.where};
    table_count(table);
    table->total = table->shown;
    scope->filtered = true;
    return view_filter(&own, table);
}

static bool make_table(Scope *scope, Table *table)
{
    Grouping by;
    if (!scope->runs.count)
        return FAIL(scope->error, ERROR_USAGE, "diff compares two runs: ranklet diff -i A B");
    return read_grouping(scope, &by) &&
           (by.runs
                ? make_runs(scope, table)
                : changes_table(scope, by.split, by.phases, table) && scaling_notes(scope, table));
}

static bool is_of_runs(const Table *table)
{
    return table_column(table, "run") >= 0;
}

static bool make_picture(Scope *scope, Table *table, Picture *picture)
{
    if (is_of_runs(table))
        return timelines_draw(scope, picture);
    changes_draw(scope, table, picture);
    return true;
}

/* A run leads to its Overview, and a name to the ranks on which it changed. */
static void open_row(const Row *row, Target *target)
{
    bool of_phases = list_has(row->scope->request.by, TEXT("phase"));
    *target = (Target){0};
    if (is_of_runs(row->table))
        *target = (Target){.view = "summary",
                           .run = (size_t)(cell_as_text(row_cell(row, "run")).at[0] - 'A') + 1};
    else if (table_column(row->table, "rank") < 0)
        *target = (Target){.view = "diff",
                           .by = text_format(row->arena, "%s%s",
                                             row->scope->trace->ranks ? "rank" : "lane",
                                             of_phases ? ",phase" : "")
                                     .at,
                           .where = row_condition(row, "type,name")};
}

const View DIFF_VIEW = {
    .name = "diff",
    .title = "Diff",
    .purpose = "what changed from run A to run B, and how several runs scale",
    .kind = KIND_STATE,
    .abilities = VIEW_DETAILS | VIEW_BARS | VIEW_COMPARES_RUNS | VIEW_OPENS_ON_KEY,
    .keys = "run name phase rank rank,phase lane",
    .groups = true,
    .pairs = is_of_runs,
    .picture_rows = 12,
    .table = make_table,
    .picture = make_picture,
    .open = open_row,
    .inspect = timelines_inspect,
};
