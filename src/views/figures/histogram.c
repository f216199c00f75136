/* The histogram view: states by their duration, as a table and as a heat map. */
#include "analysis/histogram.h"
#include "views/heat.h"

extern const View HISTOGRAM_VIEW;

enum { NAME, FROM, TO, OCCURRENCES, TOTAL, TYPE, RANK, LANE };

static const Column COLUMNS[] = {
    {"name", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_COLOURED},
    {"from_ns", UNIT_SPAN, 0},
    {"to_ns", UNIT_SPAN, 0},
    {"count", UNIT_COUNT, COLUMN_BAR},
    {"total_ns", UNIT_SPAN, 0},
    {"type", UNIT_TEXT, COLUMN_DETAIL, .role = HOLDS_TYPE},
    {"rank", UNIT_NUMBER, COLUMN_LEADING | COLUMN_OPTIONAL, .role = HOLDS_RANK},
    {"lane", UNIT_TEXT, COLUMN_LEADING, .role = HOLDS_LANE},
};

static void add_rows(Table *table, const Histogram *histogram)
{
    const Trace *trace = table->trace;
    EACH (entry, histogram->entries) {
        if (work_stopped(table->work))
            break;
        Cell cells[] = {[NAME] = cell_name(trace, entry->name),
                        [FROM] = cell_time(trace, histogram->edges.at[entry->bin]),
                        [TO] = cell_time(trace, histogram->edges.at[entry->bin + 1]),
                        [OCCURRENCES] = cell_number(entry->count),
                        [TOTAL] = cell_time(trace, entry->total),
                        [TYPE] = cell_name(trace, entry->type),
                        [RANK] = cell_rank(trace, entry->lane),
                        [LANE] = cell_lane(trace, entry->lane)};
        memcpy(table_add_row(table), cells, table->width * sizeof *cells);
    }
}

/* The picture needs the empty bins too, so table->own has all edges, and then -1. */
static void keep_edges(Table *table, const Histogram *histogram)
{
    size_t count = histogram->edges.count;
    Time *edges = table->own = arena_get(&table->arena, (count + 1) * sizeof *edges);
    memcpy(edges, histogram->edges.at, count * sizeof *edges);
    edges[count] = -1;
}

static bool make_table(Scope *scope, Table *table)
{
    HistogramQuestion question = {.window = scope->selection.window,
                                  .linear = scope->request.linear};
    Ids types = {0};
    uint8_t *wanted = NULL;
    size_t key; /* the view's keys are in the order of Split */
    bool known = scope_key(scope, HISTOGRAM_VIEW.keys, &key) &&
                 scope_count(scope, "bins", scope->request.bins, &question.bins) &&
                 scope_allows_ranks(scope, key == SPLIT_BY_RANK) &&
                 scope_types(scope, KIND_STATE, &types) && scope_names(scope, &wanted);
    if (known) {
        table_add_columns(table, COLUMNS, RANK + key);
        TrackList tracks = scope_tracks(scope, &types);
        question.tracks = &tracks;
        question.split = (Split)key;
        question.wanted = wanted;
        Histogram histogram = histogram_of(scope->trace, &question, scope->work);
        add_rows(table, &histogram);
        keep_edges(table, &histogram);
        histogram_free(&histogram);
        free((void *)tracks.at);
    }
    free(wanted);
    free(types.at);
    return known;
}

/* The heat map has a row for each name, rank or lane, and shows the time in each bin. */
static bool make_picture(Scope *scope, Table *table, Picture *picture)
{
    const Time *edges = table->own;
    Heat plan = {{table->width > RANK ? table->width - 1 : NAME},
                 {FROM},
                 OCCURRENCES,
                 TOTAL,
                 .rooted = true};
    for (size_t bin = 0; edges[bin + 1] >= 0; bin++)
        *PUSH(plan.across.keys) = cell_time(scope->trace, edges[bin]);
    const Heat *heat = heat_draw(plan, table, picture);
    for (size_t part = 0; part < heat->across.parts; part++)
        picture_add_tick(
            picture, (double)part / (double)heat->across.parts,
            units_time(edges[heat_first(&heat->across, part)], scope->trace->decimals).text);
    picture->title = TEXT("Time in states, by their duration");
    picture->axis_title = TEXT("Duration");
    if (table->count)
        picture->hottest = text_format(&picture->arena, "%s in total (square-root scale)",
                                       units_time((Wide)heat->most, scope->trace->decimals).text);
    return true;
}

static const char *duration_condition(const Trace *trace, const char *others, Time from, Time to,
                                      Arena *arena)
{
    return text_format(arena, "%s and duration >= %s and duration < %s", others,
                       units_time_exact(from, trace->decimals).text,
                       units_time_exact(to, trace->decimals).text)
        .at;
}

static void inspect(const Row *row, const Picture *picture, size_t band, size_t column,
                    Inspection *inspection)
{
    Arena *arena = row->arena;
    const Heat *heat = picture->own;
    const Time *edges = heat->table->own;
    int decimals = row->table->trace->decimals;
    size_t at = band * heat->across.parts + column;
    Time from = edges[heat_first(&heat->across, column)],
         to = edges[heat_first(&heat->across, column + 1)];
    inspection->text = text_format(
        arena, "%.*s %s, from %s to %s: %s states, %s in total", WHOLE(picture->rows_title),
        heat_describe(&heat->down, band, arena).at, units_time(from, decimals).text,
        units_time(to, decimals).text, units_count((Wide)heat->counts[at]).text,
        units_time((Wide)heat->amounts[at], decimals).text);
    inspection->target = (Target){
        .view = "states",
        .where = duration_condition(
            row->table->trace, heat_condition(heat, &heat->down, band, arena), from, to, arena)};
}

static void open_bin(const Row *row, Target *target)
{
    *target = (Target){.view = "states",
                       .where = duration_condition(
                           row->table->trace, row_condition(row, "name,rank,lane"),
                           (Time)row->cells[FROM].low, (Time)row->cells[TO].low, row->arena)};
}

const View HISTOGRAM_VIEW = {
    .name = "histogram",
    .title = "Histogram",
    .purpose = "states by their duration",
    .kind = KIND_STATE,
    .abilities = VIEW_OPENS_ON_ACTIVITY | VIEW_LINEAR_BINS,
    .keys = "name rank lane",
    .groups = true,
    .layout = LAYOUT_PICTURE,
    .has = trace_has_states,
    .table = make_table,
    .picture = make_picture,
    .inspect = inspect,
    .open = open_bin,
};
