#include "views/view.h"

#include "table/caveats.h"
#include "table/group.h"
#include "table/order.h"
#include "table/sweep.h"
#include "trace/symbol.h"
#include "views/bars.h"
#include "views/palette.h"
#include "views/part.h"

bool view_can(const View *view, unsigned abilities)
{
    bool has_picture = view->picture || view->abilities & VIEW_BARS;
    unsigned implied = (view->table && !view->report ? VIEW_SORTS : 0U) |
                       (view->keys ? VIEW_HAS_KEYS : 0U) | (view->outline ? VIEW_TREE : 0U) |
                       (view->table && has_picture ? VIEW_TWO_FORMS : 0U);
    return (view->abilities | implied) & abilities;
}

/* A report has no rows of its own to filter, but that of a campaign counts trials, which can be. */
bool view_takes_filters(const View *view, const Trace *trace)
{
    return !view->report || trace->trials.count;
}

Expression *view_condition(const char *option, const char *source, const Table *table, Error *error)
{
    Expression *condition = expression_condition(text_of(source), &table->vocabulary, error);
    if (!condition)
        expression_explain(error, option, text_of(source), 0);
    return condition;
}

static bool apply(const Scope *scope, Table *table, Expression *condition)
{
    if (condition)
        caveats_note_condition(table, condition, true);
    bool applied = condition && sweep_filter(table, condition, scope->error);
    expression_free(condition);
    return applied;
}

static bool apply_pattern(const Scope *scope, Table *table, const char *pattern, bool negated)
{
    ColumnSet subjects = table_flagged(table, COLUMN_SUBJECT);
    if (pattern && !subjects)
        return FAIL(scope->error, ERROR_USAGE,
                    "this view has no names to match; filter it with --where");
    return !pattern || apply(scope, table,
                             expression_matching(text_of(pattern), subjects, negated,
                                                 &table->vocabulary, scope->error));
}

bool view_filter(const Scope *scope, Table *table)
{
    const Request *request = &scope->request;
    return apply_pattern(scope, table, request->match, false) &&
           apply_pattern(scope, table, request->exclude, true) &&
           (!request->where ||
            apply(scope, table, view_condition("--where", request->where, table, scope->error)));
}

bool view_filter_source(const Scope *scope, Table *source, Request *left)
{
    Scope own = *scope;
    const char *where = own.request.where;
    Expression *condition =
        where ? expression_condition(text_of(where), &source->vocabulary, &(Error){0}) : NULL;
    *left = (Request){.where = condition ? NULL : where};
    own.request.where = condition ? where : NULL;
    expression_free(condition);
    table_count(source);
    return view_filter(&own, source);
}

/* People see a column on request as soon as they filter or sort by it. */
static void show_requested(Table *table, ColumnSet named)
{
    table_prepare(table, named);
    for (ColumnSet left = table->prepared; left; left &= left - 1)
        table->columns[__builtin_ctzll(left)].flags &= ~(unsigned)COLUMN_DETAIL;
}

ColumnSet view_named_columns(const Request *request, const Table *table)
{
    Text sorted = text_trim(text_of(request->sort));
    text_take(&sorted, "-");
    ColumnSet named = 0;
    for (size_t i = 0; i <= list_count(request->columns); i++) {
        Text name = i ? request->columns->at[i - 1] : sorted;
        int column = name.size ? column_find(table->columns, table->width, name, &(Error){0}) : -1;
        named |= column < 0 ? 0 : column_bit((size_t)column);
    }
    return named;
}

static bool arrange(const Scope *scope, Table *table)
{
    const Request *request = &scope->request;
    for (size_t i = 0; i < list_count(request->columns); i++) {
        int column =
            column_find(table->columns, table->width, request->columns->at[i], scope->error);
        if (column < 0)
            return false;
        *PUSH(table->chosen) = (uint32_t)column;
    }
    if (request->sort) {
        Text name = text_trim(text_of(request->sort));
        bool descending = text_take(&name, "-");
        int column = column_find(table->columns, table->width, name, scope->error);
        if (column < 0)
            return false;
        order_by(table, column, descending);
    }
    show_requested(table, view_named_columns(request, table));
    uint64_t limit = UINT64_MAX;
    bool valid = scope_count(scope, "limit", request->limit, &limit);
    table->count = MIN(table->shown, limit);
    return valid;
}

static bool is_available(const View *view, const Scope *scope)
{
    return !view->lack || scope->for_columns || view->has(scope->trace) ||
           FAIL(scope->error, ERROR_USAGE, "%s", view->lack);
}

static bool fill(const View *view, Scope *scope, Table *table)
{
    if (scope->request.type && view->kind == KIND_CONTAINER)
        return FAIL(scope->error, ERROR_USAGE, "the %s view takes no --type", view->name);
    scope->filtered = false;
    if (!is_available(view, scope))
        return false;
    bool made = view->table(scope, table);
    if (!made && scope->error->kind == ERROR_UNAVAILABLE) {
        table_note(table, UNAVAILABLE "%s.", scope->error->message);
        table->unavailable = made = true;
    }
    if (!made || !work_finished(scope->work, scope->error))
        return false;
    if (!scope->request.type && scope->trace->activity.type &&
        !scope->trace->activity.splits_calls && view_can(view, VIEW_OPENS_ON_ACTIVITY))
        table_note(table, "These are the states as they are recorded. --type Activity tells what "
                          "the lanes did.");
    if (table_flagged(table, COLUMN_SUBJECT) && symbol_lacks_demangler(scope->trace))
        table_note(table, "This build lacks libsupc++, so C++ symbols stay mangled; c++filt can "
                          "read them.");
    Text warning = part_warning(scope->trace, &table->arena);
    if (warning.size && !view->report && !view_can(view, VIEW_LISTS_PROBLEMS))
        table_note(table, "%s", warning.at);
    Text doubt = part_doubt(scope->trace, scope->selection.window, &table->arena);
    if (doubt.size && view->judges_run)
        table_note(table, "%s", doubt.at);
    table_count(table);
    table->total = MAX(table->total, table->shown);
    table->had_rows = table->total;
    return scope->filtered || view_filter(scope, table);
}

const char *view_first_type(const View *view, const Trace *trace, const char *phased_title)
{
    if (trace->activity.type && !trace->activity.splits_calls &&
        view_can(view, VIEW_OPENS_ON_ACTIVITY))
        return trace_text(trace, trace_type(trace, trace->activity.type)->name).at;
    return view_can(view, VIEW_OPENS_ON_PHASES) && phased_title && *phased_title ? phased_title
                                                                                 : NULL;
}

Table *view_table(const View *view, Scope *scope)
{
    return view_table_to_check(view, scope, false);
}

Table *view_table_to_check(const View *view, Scope *scope, bool checked)
{
    Table *table = table_new(scope->trace, scope->work);
    table->caveats.wanted = checked;
    bool filled = fill(view, scope, table);
    if (filled && scope->request.by && !view->groups) {
        table_prepare(table, view_named_columns(&scope->request, table));
        Table *grouped =
            group_table(table, scope->request.by, scope->selection.window, scope->error);
        table_free(table);
        table = grouped;
    }
    if (filled && table && arrange(scope, table) && work_finished(scope->work, scope->error))
        return table;
    table_free(table);
    return NULL;
}

bool view_has_picture(const View *view, const Table *table)
{
    return view->picture || (table && table_flagged(table, COLUMN_BAR));
}

bool view_picture(const View *view, Scope *scope, Table *table, Picture *picture)
{
    picture->trace = scope->trace;
    picture->title = text_of(view->title);
    if (!view_has_picture(view, table))
        return FAIL(scope->error, ERROR_USAGE,
                    "the %s view has no picture; export it as text, csv, tsv, json or md",
                    view->name);
    if (!is_available(view, scope))
        return false;
    (view->kind == KIND_STATE && !scope->quick ? palette_settle : palette_update)(scope->trace,
                                                                                  scope->work);
    if (view->picture && (view->groups || !scope->request.by))
        return view->picture(scope, table, picture) && work_finished(scope->work, scope->error);
    bars_of_table(table, picture);
    return true;
}

void view_open(const View *view, const Row *row, Target *target)
{
    if (row->scope->request.by && !view->groups) {
        *target =
            (Target){.view = view->name, .where = row_condition_on(row, row->scope->request.by)};
        return;
    }
    *target = row_target(row);
    if (view->open)
        view->open(row, target);
}

bool trace_has_kind(const Trace *trace, TypeKind kind)
{
    EACH (type, trace->types)
        if (type->kind == kind && type->used)
            return true;
    return false;
}

bool trace_has_states(const Trace *trace)
{
    return trace_has_kind(trace, KIND_STATE);
}

Text lane_title(const Trace *trace, LaneId lane, Arena *arena)
{
    const Lane *own = &trace->lanes.at[lane];
    Text name = trace_text(trace, own->name);
    bool stands_for_rank =
        own->rank != NO_RANK && trace->ranks == trace->order.count && own->numbered;
    return stands_for_rank ? text_format(arena, "rank %d", own->rank) : name;
}

Text lane_thread_title(const Trace *trace, LaneId lane, Arena *arena)
{
    const Lane *own = &trace->lanes.at[lane];
    Text name = trace_text(trace, own->name);
    const char *thread =
        own->numbered && text_starts(name, "THREAD ") ? strrchr(name.at, '.') : NULL;
    return thread && own->rank != NO_RANK && trace->ranks > 1 && trace->ranks < trace->order.count
               ? text_format(arena, "rank %d%s", own->rank, thread)
               : TEXT("");
}
