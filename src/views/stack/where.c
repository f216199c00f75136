#include "views/stack/where.h"

#include "base/sort.h"
#include "trace/choice.h"

static const Column COLUMNS[] = {
    {"ranks", UNIT_TEXT, 0},
    {"count", UNIT_COUNT, 0},
    {"stack", UNIT_TEXT, COLUMN_SUBJECT},
    {"lane", UNIT_TEXT, COLUMN_DETAIL, .role = HOLDS_LANE},
    {"start_ns", UNIT_INSTANT, COLUMN_DETAIL | COLUMN_SPARSE, .role = HOLDS_START},
};

static int by_priority(const void *a, const void *b, void *trace)
{
    TypeId left = *(const TypeId *)a, right = *(const TypeId *)b;
    const Type *types = ((const Trace *)trace)->types.at;
    int order = ORDER(types[right].priority, types[left].priority);
    return order ? order : ORDER(left, right);
}

static int by_size(const void *a, const void *b, void *trace)
{
    const Whereabouts *left = a, *right = b;
    const Lane *lanes = ((const Trace *)trace)->lanes.at;
    int order = ORDER(left->top == NO_ROW, right->top == NO_ROW);
    order = order ? order : ORDER(left->lanes.count, right->lanes.count);
    return order ? order
                 : ORDER(lanes[left->lanes.at[0]].position, lanes[right->lanes.at[0]].position);
}

bool where_find(Scope *scope, Places *places)
{
    const Trace *trace = scope->trace;
    Window window = scope->selection.window;
    Ids types = {0}, names = {0};
    Dict ids = {0};
    bool known = scope_stack_types(scope, &types);
    SORT_WITH(types, by_priority, (void *)trace);
    uint32_t *preferred = choice_places(trace, &types);
    EACH (lane, scope->selection.lanes) {
        const Track *track = choice_track(&trace->lanes.at[*lane], preferred);
        if (!track || work_stopped(scope->work))
            continue;
        size_t top = window.closed ? track->last_open : track_at(track, window.to);
        names.count = 0;
        for (size_t row = top; row != NO_ROW; row = state_parent(track, row))
            *PUSH(names) = state_name(track, row);
        uint64_t *id =
            dict_put(&ids, 0, (Text){(const char *)names.at, names.count * sizeof(Name)});
        if (!*id) {
            *PUSH(*places) = (Whereabouts){track, top, {0}};
            *id = places->count;
        }
        *PUSH(places->at[*id - 1].lanes) = *lane;
    }
    SORT_WITH(*places, by_size, (void *)trace);
    dict_free(&ids);
    free(names.at);
    free(types.at);
    free(preferred);
    return known && work_finished(scope->work, scope->error);
}

void where_free(Places *places)
{
    EACH (place, *places)
        free(place->lanes.at);
    free(places->at);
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

static Cell stack_cell(Table *table, const Whereabouts *place, Buffer *text)
{
    Ids names = {0};
    for (size_t row = place->top; row != NO_ROW; row = state_parent(place->track, row))
        *PUSH(names) = state_name(place->track, row);
    text->count = 0;
    buffer_string(text, names.count ? "" : "(no call)");
    while (names.count) {
        buffer_add(text, trace_text(table->trace, names.at[--names.count]));
        buffer_string(text, names.count ? " > " : "");
    }
    free(names.at);
    return cell_text(text_keep(&table->arena, buffer_text(text)));
}

static bool make_table(Scope *scope, Table *table)
{
    const Trace *trace = scope->trace;
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    Places places = {0};
    Buffer text = {0};
    bool known = where_find(scope, &places);
    EACH (place, places) {
        Cell *row = table_add_row(table);
        text.count = 0;
        where_spell_lanes(&text, trace, &place->lanes);
        row[0] = cell_text(text_keep(&table->arena, buffer_text(&text)));
        row[1] = cell_number(place->lanes.count);
        row[2] = stack_cell(table, place, &text);
        row[3] = cell_lane(trace, place->lanes.at[0]);
        row[4] = place->top == NO_ROW ? NO_CELL
                                      : cell_time(trace, state_start(place->track, place->top));
    }
    if (!scope->selection.window.closed)
        table_note(table, "At %s.",
                   units_time_exact(scope->selection.window.to, trace->decimals).text);
    buffer_free(&text);
    where_free(&places);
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
