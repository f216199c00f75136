/* The where view: a row for each stack that some lanes are in at the end of the window. */
#include "views/stack/where.h"

#include "trace/overlap.h"

enum { RANKS, LANES, STACK, FIRST_LANE, START };

static const Column COLUMNS[] = {
    {"ranks", UNIT_TEXT, 0},
    {"count", UNIT_COUNT, 0},
    {"stack", UNIT_TEXT, COLUMN_SUBJECT},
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

static bool make_table(Scope *scope, Table *table)
{
    const Trace *trace = scope->trace;
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    StackGroups groups;
    Buffer text = {0};
    bool known = where_find(scope, &groups);
    EACH (group, groups) {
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
    if (!scope->selection.window.closed)
        table_note(table, "At %s.",
                   units_time_exact(scope->selection.window.to, trace->decimals).text);
    buffer_free(&text);
    stack_groups_free(&groups);
    return known;
}

static void open_stack(const Row *row, Target *target)
{
    (void)row;
    target->view = "stack";
}

const View WHERE_VIEW = {
    .name = "where",
    .title = "Where",
    .purpose = "ranks grouped by their stack at the end of the window",
    .kind = KIND_STATE,
    .abilities = VIEW_DETAILS | VIEW_AT_INSTANT,
    .lower = {.order = 4, .span = SPAN_INSTANT, .all_lanes = true},
    .has = trace_has_states,
    .table = make_table,
    .open = open_stack,
};
