/* The diff view: the profiles of two runs side by side. */
#include "analysis/diff.h"
#include "analysis/efficiency.h"
#include "views/figures/profile.h"

enum { TYPE, NAME, TOTAL, CHANGE = TOTAL + 2, RATIO, PER_LANE, OCCURRENCES = PER_LANE + 2 };

static const Column COLUMNS[] = {
    {"type", UNIT_TEXT, .role = HOLDS_TYPE},
    {"name", UNIT_TEXT, COLUMN_SUBJECT},
    {"a_total_ns", UNIT_SPAN, 0},
    {"b_total_ns", UNIT_SPAN, 0},
    {"change_ns", UNIT_SPAN, COLUMN_BAR},
    {"ratio", UNIT_NUMBER, 0},
    {"a_per_lane_ns", UNIT_SPAN, 0},
    {"b_per_lane_ns", UNIT_SPAN, 0},
    {"a_count", UNIT_COUNT, COLUMN_DETAIL},
    {"b_count", UNIT_COUNT, COLUMN_DETAIL},
};

static void add_row(Table *table, const DiffEntry *entry)
{
    Cell *row = table_add_row(table);
    row[TYPE] = entry->type;
    row[NAME] = entry->name;
    row[CHANGE] = entry->change;
    row[RATIO] = entry->ratio;
    for (size_t run = 0; run < DIFF_RUNS; run++) {
        row[TOTAL + run] = entry->total[run];
        row[PER_LANE + run] = entry->per_lane[run];
        row[OCCURRENCES + run] = entry->count[run];
    }
}

static bool add_rows(Table *table, Scope *scopes[DIFF_RUNS])
{
    DiffRun runs[DIFF_RUNS] = {0};
    bool made = true;
    for (size_t run = 0; made && run < DIFF_RUNS; run++) {
        runs[run] = (DiffRun){.trace = scopes[run]->trace, .window = scopes[run]->selection.window};
        made = scope_profile(scopes[run], SPLIT_NONE, &runs[run].profile);
    }
    Diff diff = made ? diff_of(runs, table->work) : (Diff){0};
    for (size_t run = 0; run < DIFF_RUNS; run++)
        free(runs[run].profile.at);
    EACH (entry, diff)
        if (!work_stopped(table->work))
            add_row(table, entry);
    free(diff.at);
    return made;
}

static void note_run(Table *table, const Scope *scope, char letter)
{
    const Trace *trace = scope->trace;
    Window window = scope->selection.window;
    table_note(table, "%c is %s: %s %s, %s.", letter, trace->title,
               units_count(trace->ranks ? trace->ranks : trace->order.count).text,
               trace->ranks ? "ranks" : "lanes",
               units_time(window.to - window.from, trace->decimals).text);
}

static void note_change(Table *table, const char *metric, double before, double after)
{
    table_note(table, "%s: %s to %s (%+.1f points).", metric, units_percent(before).text,
               units_percent(after).text, (after - before) * 100);
}

static void note_efficiency(Table *table, const Scope *scopes[2])
{
    Efficiency runs[2] = {0};
    Error error;
    bool known = true;
    for (size_t run = 0; run < 2; run++)
        known = known && efficiency_of(&runs[run], scopes[run]->trace, &scopes[run]->selection,
                                       table->work, &error);
    if (known) {
        note_change(table, "Parallel efficiency", runs[0].all.parallel, runs[1].all.parallel);
        note_change(table, "Load balance", runs[0].all.balance, runs[1].all.balance);
        note_change(table, "Communication efficiency", runs[0].all.communication,
                    runs[1].all.communication);
        double scalability = cell_as_real(cell_time(scopes[0]->trace, runs[0].total)) /
                             cell_as_real(cell_time(scopes[1]->trace, runs[1].total));
        table_note(table,
                   "If both did the same work, computation scalability is %s and B's global "
                   "efficiency %s.",
                   units_percent(scalability).text,
                   units_percent(scalability * runs[1].all.parallel).text);
    } else {
        table_note(table, "The change in efficiency is unavailable: %s.", error.message);
    }
    efficiency_free(&runs[0]);
    efficiency_free(&runs[1]);
}

static bool open_other(Scope *other)
{
    if (scope_find_time(other))
        return scope_open(other);
    Error cause = *other->error;
    return FAIL(other->error, cause.kind, "in the second run, %.900s", cause.message);
}

static bool make_table(Scope *scope, Table *table)
{
    if (!scope->other)
        return FAIL(scope->error, ERROR_USAGE, "diff compares two runs: ranklet diff -i A B");
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    Scope other = {.trace = scope->other,
                   .work = scope->work,
                   .request = scope->request,
                   .error = scope->error};
    bool made = open_other(&other) && add_rows(table, (Scope *[]){scope, &other});
    if (made) {
        note_run(table, scope, 'A');
        note_run(table, &other, 'B');
        note_efficiency(table, (const Scope *[]){scope, &other});
    }
    scope_close(&other);
    return made;
}

const View DIFF_VIEW = {
    .name = "diff",
    .title = "Diff",
    .purpose = "the profiles of two runs A and B, largest change first",
    .kind = KIND_STATE,
    .abilities = VIEW_DETAILS | VIEW_BARS | VIEW_COMPARES_RUNS,
    .table = make_table,
};
