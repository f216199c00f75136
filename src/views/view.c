#include "views/view.h"

#include "base/utf8.h"
#include "table/caveats.h"
#include "table/group.h"
#include "table/order.h"
#include "table/sweep.h"
#include "views/bars.h"
#include "views/part.h"

#include <math.h>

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

static bool arrange(const Scope *scope, Table *table)
{
    const Request *request = &scope->request;
    for (Text names = text_of(request->columns); names.size;) {
        int column = column_find(table->columns, table->width, text_trim(text_cut(&names, ',')),
                                 scope->error);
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
    uint64_t limit = UINT64_MAX;
    bool valid = scope_count(scope, "limit", request->limit, &limit);
    table->count = MIN(table->shown, limit);
    return valid;
}

static bool is_available(const View *view, const Scope *scope)
{
    return !view->lack || view->has(scope->trace) ||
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
    Text warning = part_warning(scope->trace, &table->arena);
    if (warning.size && !view->report && view != &PROBLEMS_VIEW)
        table_note(table, "%s", warning.at);
    table_count(table);
    table->total = MAX(table->total, table->shown);
    table->had_rows = table->total;
    return scope->filtered || view_filter(scope, table);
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
        Table *grouped =
            group_table(table, text_of(scope->request.by), scope->selection.window, scope->error);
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
    if (view->picture && (view->groups || !scope->request.by))
        return view->picture(scope, table, picture) && work_finished(scope->work, scope->error);
    bars_of_table(table, picture);
    return true;
}

Cell row_cell(const Row *row, const char *column)
{
    int index = table_column(row->table, column);
    return index < 0 ? NO_CELL : row->cells[index];
}

const char *row_condition(const Row *row, const char *columns)
{
    Buffer condition = {0};
    for (Text rest = text_of(columns); rest.size;) {
        Text name = text_trim(text_cut(&rest, ','));
        int column = column_find(row->table->columns, row->table->width, name, &(Error){0});
        if (column < 0)
            continue;
        bool bare = true;
        for (size_t i = 0; i < name.size; i++)
            bare &= is_word(name.at[i]);
        buffer_format(&condition,
                      bare ? "%s%.*s == " : "%s`%.*s` == ", condition.count ? " and " : "",
                      WHOLE(name));
        expression_add_literal(&condition, row->cells[column]);
    }
    const char *kept = condition.count ? text_keep(row->arena, buffer_text(&condition)).at : NULL;
    buffer_free(&condition);
    return kept;
}

static void find_place(const Row *row, Target *target)
{
    static const char *const LANES[] = {"lane", "from_lane"},
                             *const STARTS[] = {"start_ns", "time_ns", "send_ns"},
                             *const ENDS[] = {"end_ns", "recv_ns"};
    const Trace *trace = row->table->trace;
    Name lane = NO_NAME;
    for (size_t i = 0; i < COUNT(LANES) && !lane; i++)
        lane = cell_as_name(row_cell(row, LANES[i]));
    EACH (id, trace->order) {
        if (trace->lanes.at[*id].name == lane) {
            target->has_lane = true;
            target->lane = *id;
        }
    }
    for (size_t i = 0; i < COUNT(STARTS) && !target->has_time; i++) {
        target->has_time = row_cell(row, STARTS[i]).tag;
        target->time = target->end = (Time)row_cell(row, STARTS[i]).low;
    }
    for (size_t i = 0; i < COUNT(ENDS); i++)
        target->end = row_cell(row, ENDS[i]).tag ? (Time)row_cell(row, ENDS[i]).low : target->end;
}

void view_open(const View *view, const Row *row, Target *target)
{
    *target = (Target){0};
    if (row->scope->request.by && !view->groups) {
        *target = (Target){.view = view->name, .where = row_condition(row, row->scope->request.by)};
        return;
    }
    find_place(row, target);
    target->view = target->has_lane ? "timeline" : NULL;
    if (view->open)
        view->open(row, target);
}

void view_each_row(Table *table, uint64_t most, void (*visit)(void *context, const Cell *cells),
                   void *context)
{
    uint64_t count = MIN(table->count, most);
    if (count == table->count)
        order_all(table);
    Cell *cells = NEW(Cell, table->width);
    for (uint64_t ordinal = 0; ordinal < count && !work_stopped(table->work); ordinal++) {
        RowId id;
        Arena scratch = {0};
        order_rows(table, ordinal, 1, &id);
        table_fetch(&(Fetch){table, UINT64_MAX, &scratch, {0}}, &id, 1, cells);
        visit(context, cells);
        arena_free(&scratch);
    }
    free(cells);
}

static void add_instant(Buffer *buffer, Decimal nanoseconds, const Trace *trace)
{
    /* One unit for the whole trace, so that a column lines up, and digits down to the nanosecond.
     */
    Time largest = MAX(-trace->start, trace->end);
    int finer = CLAMP(trace->decimals - NANOSECOND_DECIMALS, 0, 18);
    Time step = MAX(POWER_OF_TEN[finer], trace->resolution);
    buffer_string(buffer, units_instant((Time)nanoseconds.digits,
                                        nanoseconds.decimals + NANOSECOND_DECIMALS, step, largest)
                              .text);
}

void cell_add_readable(Buffer *buffer, Cell cell, Unit unit, const Trace *trace)
{
    if (cell_kind(cell) == CELL_TEXT || !cell.tag) {
        utf8_add_harmless(buffer, cell_as_text(cell));
        return;
    }
    bool real = cell_kind(cell) == CELL_REAL,
         whole = !real ||
                 (fabs(cell.real) < 1e18 && (unit > UNIT_COUNT || cell.real == floor(cell.real)));
    Decimal value = !real ? cell_as_decimal(cell) : (Decimal){whole ? llround(cell.real) : 0, 0};
    if (unit == UNIT_SHARE)
        buffer_string(buffer, units_percent(cell_as_real(cell)).text);
    else if (!whole)
        buffer_format(buffer, fabs(cell.real) >= 1e4 && fabs(cell.real) < 1e15 ? "%.0f" : "%.4g",
                      cell.real);
    else if (unit == UNIT_FLAG)
        buffer_string(buffer, value.digits ? "yes" : "no");
    else if (unit == UNIT_INSTANT)
        add_instant(buffer, value, trace);
    else if (unit == UNIT_SPAN)
        buffer_string(buffer, units_time(value.digits, value.decimals + NANOSECOND_DECIMALS).text);
    else if (unit == UNIT_BYTES && !value.decimals)
        buffer_string(buffer, units_bytes(value.digits).text);
    else if (unit == UNIT_COUNT && !value.decimals)
        buffer_string(buffer, units_count(value.digits).text);
    else
        number_add_decimal(buffer, value);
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
