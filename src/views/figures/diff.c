#include "analysis/efficiency.h"
#include "base/sort.h"
#include "views/figures/profile.h"

#include <math.h>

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

static Cell *row_for(Table *table, Dict *rows, Text type, Text name)
{
    uint64_t *type_id = dict_put(rows, 0, type);
    *type_id = *type_id ? *type_id : rows->count;
    uint64_t *id = dict_put(rows, (uint32_t)*type_id, name);
    if (!*id) {
        *id = table->cells.count + 1;
        Cell *row = table_add_row(table);
        row[TYPE] = cell_text(type);
        row[NAME] = cell_text(name);
        for (size_t column = TOTAL; column < COUNT(COLUMNS); column++)
            row[column] = cell_number(0);
    }
    return table->cells.at + *id - 1;
}

static bool add_run(Scope *scope, size_t run, Table *table, Dict *rows)
{
    const Trace *trace = scope->trace;
    Time length = scope->selection.window.to - scope->selection.window.from;
    Profile profile;
    bool made = scope_profile(scope, PROFILE_ALL, &profile);
    EACH (entry, profile) {
        if (!entry->name || work_stopped(scope->work))
            continue;
        Cell *row =
            row_for(table, rows, trace_text(trace, entry->type), trace_text(trace, entry->name));
        row[TOTAL + run] = cell_time(trace, entry->total);
        row[PER_LANE + run] =
            cell_time(trace, length ? entry->total / (entry->available / length) : 0);
        row[OCCURRENCES + run] = cell_number(entry->count);
    }
    free(profile.at);
    return made;
}

static int by_change(const void *a, const void *b, void *context)
{
    (void)context;
    const Cell *left = a, *right = b;
    double first = fabs(cell_as_real(left[CHANGE])), second = fabs(cell_as_real(right[CHANGE]));
    int order = ORDER(second, first);
    order = order ? order : cell_compare(left[TYPE], right[TYPE]);
    return order ? order : cell_compare(left[NAME], right[NAME]);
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

static bool make_table(Scope *scope, Table *table)
{
    if (!scope->other)
        return FAIL(scope->error, ERROR_USAGE, "diff compares two runs: ranklet diff -i A B");
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    Scope other = {.trace = scope->other,
                   .work = scope->work,
                   .request = scope->request,
                   .error = scope->error};
    Dict rows = {0};
    bool made =
        scope_open(&other) && add_run(scope, 0, table, &rows) && add_run(&other, 1, table, &rows);
    for (size_t at = 0; at < table->cells.count && !work_stopped(scope->work);
         at += COUNT(COLUMNS)) {
        Cell *row = table->cells.at + at;
        row[CHANGE] = cell_calculate('-', row[TOTAL + 1], row[TOTAL]);
        row[RATIO] = cell_calculate('/', row[TOTAL + 1], row[TOTAL]);
    }
    if (made)
        sort_until_stopped(table->cells.at, table->cells.count / COUNT(COLUMNS),
                           sizeof(Cell) * COUNT(COLUMNS), by_change, NULL, scope->work);
    if (made) {
        note_run(table, scope, 'A');
        note_run(table, &other, 'B');
        note_efficiency(table, (const Scope *[]){scope, &other});
    }
    dict_free(&rows);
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
