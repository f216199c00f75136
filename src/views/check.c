#include "views/check.h"

#include "table/caveats.h"
#include "table/sweep.h"
#include "views/part.h"
#include "views/runs.h"

Text check_selection(const Scope *scope, Arena *arena)
{
    const Trace *trace = scope->trace;
    Window window = scope->selection.window, covered = trace->coverage.window;
    const Request *request = &scope->request;
    if ((trace->order.count || request->lane) && !scope->selection.lanes.count)
        return TEXT("no lane is selected; the lanes view lists them all");
    if (period_is_given(&request->time) && window.from == window.to && covered.from < covered.to &&
        (window.from <= covered.from || window.to >= covered.to))
        return text_format(arena, "the window holds none of the trace, which lasts from %s to %s",
                           units_time_exact(covered.from, trace->decimals).text,
                           units_time_exact(covered.to, trace->decimals).text);
    return TEXT("");
}

/* An empty table is a fair answer for waits, messages or problems. But a run with no states at all,
 * or a table of figures with no rows, means that the input lacks what the check needs. */
static bool lacks_records(const View *view, const Table *table)
{
    const Trace *trace = table->trace;
    if (table->had_rows)
        return false;
    return table_flagged(table, COLUMN_NEEDED | COLUMN_FIGURES) ||
           (view->kind == KIND_STATE ? !trace_has_states(trace)
                                     : view->kind != KIND_CONTAINER && !trace_type_count(trace));
}

/* Finds a note that something is unavailable, where no MissingRows say which rows that affects. It
 * could then be any row. */
static Text unbounded_lack(const Table *table)
{
    EACH (note, table->notes) {
        bool bounded = !text_starts(*note, UNAVAILABLE);
        EACH (rows, table->caveats.missing_rows)
            bounded |= text_equal(rows->reason, *note);
        if (!bounded)
            return *note;
    }
    return TEXT("");
}

/* The part that is lost may hold the very row that the check looks for. */
static Text lack_of_rest(const Scope *scope, Arena *arena)
{
    const Trace *trace = scope->trace;
    if (problems_count(&trace->problems, PROBLEM_LEFT_OUT))
        return TEXT("a file that may be of this run was left out; the files view says why.");
    if (!trace->coverage.ragged && !(trace->partial && scope->selection.window.closed))
        return TEXT("");
    return text_format(arena, "%s.%s", part_describe(trace, arena).at,
                       trace->coverage.ragged || !trace->order.count
                           ? ""
                           : " To check that part, choose a window in it with --time.");
}

/* Each run of a comparison has a selection of its own. */
static Text lack_of_run(const Scope *scope, size_t run, Arena *arena)
{
    Scope quiet = *scope, own;
    quiet.error = &(Error){0};
    Text reason = runs_open(&quiet, run, &own) ? check_selection(&own, arena) : TEXT("");
    reason = reason.size ? reason : lack_of_rest(&own, arena);
    scope_close(&own);
    if (reason.size)
        return text_format(arena, "in %s, %s", runs_ordinal(run).text, reason.at);
    return trace_has_states(scope->trace) == trace_has_states(scope->runs.at[run])
               ? TEXT("")
               : TEXT("one of the runs has no states.");
}

static bool can_pass(const View *view, const Scope *scope, Table *table)
{
    Text reason = check_selection(scope, &table->arena);
    reason = reason.size ? reason : lack_of_rest(scope, &table->arena);
    for (size_t run = 1; !reason.size && run < scope->runs.count; run++)
        reason = lack_of_run(scope, run, &table->arena);
    reason = reason.size ? reason : unbounded_lack(table);
    if (!reason.size && lacks_records(view, table))
        reason = text_format(&table->arena, "the input has nothing for the %s view.", view->name);
    reason = reason.size ? reason : caveats_reason(table);
    text_take(&reason, UNAVAILABLE);
    return !reason.size ||
           FAIL(scope->error, ERROR_IO, "--fail-if cannot be checked. " UNAVAILABLE "%.*s%s%.*s",
                WHOLE(reason), table->caveats.misspelling.size ? "\n  " : "",
                WHOLE(table->caveats.misspelling));
}

bool check_rows(const View *view, const Scope *scope, Table *table, const char *source,
                uint64_t *failures)
{
    Expression *condition = view_condition("--fail-if", source, table, scope->error);
    bool checked =
        condition && (table->unavailable || sweep_count(table, condition, failures, scope->error));
    if (checked && !*failures) {
        caveats_note_condition(table, condition, false);
        checked = work_finished(scope->work, scope->error) && can_pass(view, scope, table);
    }
    expression_free(condition);
    return checked;
}
