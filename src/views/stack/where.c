/* The where view: a row for each stack that some lanes are in at the end of the window. */
#include "views/stack/where.h"

#include "trace/overlap.h"
#include "views/stack/backtrace.h"

enum { RANKS, LANES, STACK, FIRST_LANE, START };

static const Column COLUMNS[] = {
    {"ranks", UNIT_TEXT, 0},
    {"count", UNIT_COUNT, 0},
    {"stack", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_TAIL},
    {"lane", UNIT_TEXT, COLUMN_DETAIL, .role = HOLDS_LANE},
    {"start_ns", UNIT_INSTANT, COLUMN_DETAIL | COLUMN_SPARSE, .role = HOLDS_START},
};

bool where_find(Scope *scope, StackGroups *groups)
{
    Ids types = {0};
    bool known = scope_stack_types(scope, &types);
    *groups = stack_groups_of(scope->trace, &scope->selection, &types, scope->work);
    free(types.at);
    return known && work_finished(scope->work, scope->error);
}

void where_spell_lanes(Buffer *buffer, const Trace *trace, const Ids *lanes)
{
    enum { MOST_NAMES = 8 };
    Ids ranks = {0};
    EACH (lane, *lanes)
        if (trace->lanes.at[*lane].rank != NO_RANK)
            *PUSH(ranks) = (uint32_t)trace->lanes.at[*lane].rank;
    ranks_spell(buffer, &ranks);
    for (size_t i = 0; !ranks.count && i < MIN(lanes->count, MOST_NAMES); i++)
        buffer_format(buffer, "%s%s", i ? ", " : "",
                      trace_text(trace, trace->lanes.at[lanes->at[i]].name).at);
    if (!ranks.count && lanes->count > MOST_NAMES)
        buffer_format(buffer, " and %zu more", lanes->count - MOST_NAMES);
    free(ranks.at);
}

static Cell stack_cell(Table *table, const StackGroup *group, Buffer *text)
{
    RowList stack = overlap_stack(group->track, group->top);
    text->count = 0;
    buffer_string(text, stack.count ? "" : "(no call)");
    EACH (row, stack) {
        buffer_string(text, row > stack.at ? " > " : "");
        buffer_add(text, trace_text(table->trace, state_name(group->track, *row)));
    }
    free(stack.at);
    return cell_text(text_keep(&table->arena, buffer_text(text)));
}

static void add_rows(Table *table, const StackGroups *groups)
{
    const Trace *trace = table->trace;
    Buffer text = {0};
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    EACH (group, *groups) {
        Cell *row = table_add_row(table);
        text.count = 0;
        where_spell_lanes(&text, trace, &group->lanes);
        row[RANKS] = cell_text(text_keep(&table->arena, buffer_text(&text)));
        row[LANES] = cell_number(group->lanes.count);
        row[STACK] = stack_cell(table, group, &text);
        row[FIRST_LANE] = cell_lane(trace, group->lanes.at[0]);
        row[START] = group->top == NO_ROW ? NO_CELL
                                          : cell_time(trace, state_start(group->track, group->top));
    }
    buffer_free(&text);
}

static bool make_table(Scope *scope, Table *table)
{
    Window window = scope->selection.window;
    StackGroups groups;
    bool made = where_find(scope, &groups);
    if (!window.closed)
        table_note(table, "At %s.", units_time_exact(window.to, scope->trace->decimals).text);
    if (scope->request.frames) {
        Table *lines = table_new(scope->trace, scope->work);
        add_rows(lines, &groups);
        made = made && backtrace_table(scope, &groups, lines, table);
        table_free(lines);
        if (window.closed && groups.count && groups.at[0].top == NO_ROW)
            table_note(table, "Every call has ended by the end of the trace. An earlier window, or "
                              "the key C, shows another instant.");
    } else {
        add_rows(table, &groups);
    }
    stack_groups_free(&groups);
    return made;
}

static void adapt(Request *request)
{
    if (!request->by && !request->columns && !text_find(text_of(request->sort), "stack"))
        request->frames = "";
}

/* The frames that stack_groups_of has found for the lane. */
static void open_stack(const Row *row, Target *target)
{
    const Trace *trace = row->table->trace;
    Window window = row->scope->selection.window;
    if (!target->has_time) {
        target->view = "stack";
        return;
    }
    Label now = units_time_exact(window.to - window.closed, trace->decimals);
    const char *lane = row_condition(row, "lane");
    target->view = "stack";
    target->where =
        window.closed && !trace->coverage.cut_after
            ? text_format(row->arena, "%s and status == open", lane).at
            : text_format(row->arena, "%s and start <= %s and end > %s", lane, now.text, now.text)
                  .at;
}

const View WHERE_VIEW = {
    .name = "where",
    .title = "Where",
    .purpose = "ranks grouped by their stack at the end of the window",
    .kind = KIND_STATE,
    .abilities = VIEW_DETAILS | VIEW_AT_INSTANT,
    .lower = {.order = 4, .span = SPAN_INSTANT, .all_lanes = true},
    .has = trace_has_states,
    .adapt = adapt,
    .table = make_table,
    .open = open_stack,
};
