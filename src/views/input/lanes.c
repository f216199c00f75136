/* The view of the lanes, as a tree. */
#include "views/view.h"

enum { RANK, LANE, DEPTH, PARENT, TYPE, NODE, START, END, ID };

static const Column COLUMNS[] = {
    {"rank", UNIT_NUMBER, COLUMN_OPTIONAL, .role = HOLDS_RANK},
    {"lane", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_INDENTED, .role = HOLDS_LANE},
    {"depth", UNIT_NUMBER, COLUMN_DETAIL, .role = HOLDS_DEPTH},
    {"parent", UNIT_TEXT, COLUMN_DETAIL},
    {"type", UNIT_TEXT, COLUMN_OPTIONAL, .role = HOLDS_TYPE},
    {"node", UNIT_TEXT, COLUMN_OPTIONAL},
    {"start_ns", UNIT_INSTANT, .role = HOLDS_START},
    {"end_ns", UNIT_INSTANT, .role = HOLDS_END},
    {"id", UNIT_TEXT, COLUMN_OPTIONAL},
};

static bool make_table(Scope *scope, Table *table)
{
    const Trace *trace = scope->trace;
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    EACH (id, scope->selection.lanes) {
        if (work_stopped(scope->work))
            break;
        const Lane *lane = &trace->lanes.at[*id];
        Cell *row = table_add_row(table);
        row[RANK] = cell_rank(trace, *id);
        row[LANE] = cell_lane(trace, *id);
        row[DEPTH] = cell_number(lane->depth);
        row[PARENT] = lane->depth ? cell_lane(trace, lane->parent) : NO_CELL;
        row[TYPE] =
            lane->type == NO_TYPE ? NO_CELL : cell_name(trace, trace_type(trace, lane->type)->name);
        row[NODE] = cell_name(trace, lane->node);
        row[START] = cell_time(trace, lane->start);
        row[END] = cell_time(trace, lane->end);
        row[ID] = cell_name(trace, lane->alias);
    }
    return true;
}

static bool has_lanes(const Trace *trace)
{
    return trace->order.count;
}

const View LANES_VIEW = {
    .name = "lanes",
    .title = "Lanes",
    .purpose = "the lanes, with their ranks and nodes",
    .kind = KIND_CONTAINER,
    .has = has_lanes,
    .table = make_table,
};
