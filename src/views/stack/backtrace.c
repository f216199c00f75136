#include "views/stack/backtrace.h"

#include "views/records/listing.h"

enum { RANKS, LANES, LANE, DEPTH, NAME, FILE_NAME, LINE, START, DURATION };

static const Column COLUMNS[] = {
    {"ranks", UNIT_TEXT, COLUMN_DITTO},
    {"count", UNIT_COUNT, COLUMN_DITTO | COLUMN_REDUNDANT},
    {"lane", UNIT_TEXT, COLUMN_DITTO | COLUMN_DETAIL, .role = HOLDS_LANE},
    {"depth", UNIT_NUMBER, COLUMN_DETAIL, .role = HOLDS_DEPTH},
    {"name", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_INDENTED | COLUMN_COLOURED},
    {"file", UNIT_TEXT, COLUMN_OPTIONAL | COLUMN_TAIL},
    {"line", UNIT_NUMBER, COLUMN_OPTIONAL},
    {"start_ns", UNIT_INSTANT, COLUMN_OPTIONAL | COLUMN_SPARSE | COLUMN_REDUNDANT,
     .role = HOLDS_START},
    {"duration_ns", UNIT_SPAN, COLUMN_OPTIONAL | COLUMN_SPARSE},
};

static Cell *add_row(Table *table, const StackGroup *group, Cell ranks, size_t depth)
{
    Cell *row = table_add_row(table);
    row[RANKS] = ranks;
    row[LANES] = cell_number(group->lanes.count);
    row[LANE] = cell_lane(table->trace, group->lanes.at[0]);
    row[DEPTH] = cell_number(depth);
    return row;
}

static void add_frames(Table *table, const StackGroup *group, Cell ranks, Time now, Text root)
{
    const Trace *trace = table->trace;
    const Track *track = group->track;
    RowList stack = overlap_stack(track, group->top);
    if (!stack.count)
        add_row(table, group, ranks, 0)[NAME] = cell_text(TEXT("(no call)"));
    for (size_t depth = 0; depth < stack.count; depth++) {
        size_t frame = stack.at[depth];
        int64_t site = trace_type(trace, track->type)->detail == DETAIL_SITE
                           ? series_get(&track->rows, frame, STATE_DETAIL)
                           : 0;
        Cell *row = add_row(table, group, ranks, depth);
        row[NAME] = cell_name(trace, state_name(track, frame));
        row[FILE_NAME] = listing_file(trace, site, root);
        row[LINE] = listing_line(trace, site);
        row[START] = cell_time(trace, state_start(track, frame));
        row[DURATION] =
            cell_time(trace, MIN(now, state_end(track, frame)) - state_start(track, frame));
    }
    free(stack.at);
}

bool backtrace_table(Scope *scope, const StackGroups *groups, Table *lines, Table *table)
{
    const Trace *trace = scope->trace;
    Scope own = *scope;
    if (!view_filter_source(scope, lines, &own.request))
        return false;
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    if (trace->ranks && trace->ranks < trace->order.count)
        table->columns[LANE].flags = COLUMN_DITTO | COLUMN_REDUNDANT;
    bool several = false;
    for (size_t i = 0; i < groups->count && !work_stopped(scope->work); i++) {
        if (!mask_has(&lines->partitions.at[0].mask, i))
            continue;
        Text ranks = cell_as_text(lines->cells.at[i * lines->width]);
        add_frames(table, &groups->at[i], cell_text(text_keep(&table->arena, ranks)),
                   scope->selection.window.to,
                   scope->request.srcdir ? text_of(scope->request.srcdir) : trace->source_root);
        several |= groups->at[i].lanes.count > 1 && groups->at[i].top != NO_ROW;
    }
    if (several)
        table_note(table, "A group's places and times are those of its first lane.");
    table_count(table);
    table->total = MAX(table->shown, groups->count);
    scope->filtered = true;
    return view_filter(&own, table);
}
