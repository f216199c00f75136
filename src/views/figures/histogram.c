#include "base/sort.h"
#include "views/heat.h"

#include <math.h>

extern const View HISTOGRAM_VIEW;

enum { NAME, FROM, TO, OCCURRENCES, TOTAL, TYPE, RANK, LANE };
enum { BY_NAME, BY_RANK, BY_LANE, LINEAR_BINS = 40, MOST_BINS = 4096 };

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

typedef struct {
    uint64_t group;
    Name type, name;
    uint32_t bin;
    LaneId lane;
    uint64_t count;
    Wide total;
} Bin;

typedef struct {
    Dict ids;
    ARRAY(Bin) bins;
    Time shortest, longest; /* of those that take any time */
    char apart[64];
} Bins;

typedef struct {
    const Scope *scope;
    TrackList tracks;
    uint8_t *wanted; /* by name, or NULL */
    size_t key;
    ARRAY(Time) edges; /* empty while the range is being found */
    Bins parts[MOST_JOBS];
} Binning;

static inline void add_bin(Bins *bins, const Bin *more)
{
    uint64_t key[] = {more->group << 32 | more->bin, more->name};
    uint64_t *id = dict_put(&bins->ids, more->type, KEY(key));
    if (RARELY(!*id)) {
        *PUSH(bins->bins) = (Bin){more->group, more->type, more->name, more->bin, more->lane, 0, 0};
        *id = bins->bins.count;
    }
    bins->bins.at[*id - 1].count += more->count;
    bins->bins.at[*id - 1].total += more->total;
}

/* A state goes in the bin of its whole duration; only its total is clipped to the window. */
static inline void add_state(Binning *binning, Bins *bins, const Track *track, size_t row, Bin bin)
{
    int64_t flags = state_flags(track, row);
    bin.name = state_name(track, row);
    if (flags & FLAG_TWIN || (flags & FLAG_STATUS) == STATUS_UNCLOSED ||
        (binning->wanted && !binning->wanted[bin.name]))
        return;
    Time span = series_get(&track->rows, row, STATE_SPAN),
         duration = flags & FLAG_CUT ? state_recorded_span(track, row) : span;
    if (!binning->edges.count) {
        bins->shortest =
            duration && (!bins->shortest || duration < bins->shortest) ? duration : bins->shortest;
        bins->longest = MAX(bins->longest, duration);
        return;
    }
    for (uint32_t left = (uint32_t)binning->edges.count - 1; left > 1; left -= left / 2)
        bin.bin += binning->edges.at[bin.bin + left / 2] <= duration ? left / 2 : 0;
    Time start = state_start(track, row);
    bin.total = window_clip(binning->scope->selection.window, start, start + span);
    add_bin(bins, &bin);
}

HOT static void add_track(void *context, size_t item, size_t worker)
{
    Binning *binning = context;
    const Trace *trace = binning->scope->trace;
    const Track *track = binning->tracks.at[item];
    const Lane *lane = &trace->lanes.at[track->lane];
    Window window = binning->scope->selection.window;
    Bin bin = {.group = binning->key == BY_LANE   ? lane->position
                        : binning->key == BY_RANK ? (uint32_t)lane->rank
                                                  : 0,
               .type = trace->types.at[track->type].name,
               .lane = track->lane,
               .count = 1};
    Cut cut = track_cut(track, window.from, 0);
    for (size_t row = cut.top; row != NO_ROW; row = state_parent(track, row))
        add_state(binning, &binning->parts[worker], track, row, bin);
    for (size_t row = cut.row, end = series_find(&track->rows, window_limit(window));
         row < end && !work_stopped(binning->scope->work); row++)
        add_state(binning, &binning->parts[worker], track, row, bin);
}

static void add_even_edges(Binning *binning, Time first, Time step, Time longest)
{
    for (Time edge = MAX(first, step); LAST(binning->edges) <= longest; edge += step)
        *PUSH(binning->edges) = edge;
}

/* They go 1, 2, 5, 10, unless a number of bins is wanted. */
static void add_growing_edges(Binning *binning, Time shortest, Time longest, uint64_t wanted)
{
    Time edge = 1;
    while (units_round_step(edge + 1) <= shortest)
        edge = units_round_step(edge + 1);
    double factor = wanted ? pow((double)(longest + 1) / (double)edge, 1 / (double)wanted) : 0;
    while (LAST(binning->edges) <= longest) {
        *PUSH(binning->edges) = edge;
        Wide next = wanted ? (Wide)ceil((double)edge * factor) : units_round_step(edge + 1);
        edge = (Time)CLAMP(next, edge + 1, INT64_MAX);
    }
}

static void choose_edges(Binning *binning, uint64_t wanted)
{
    Time shortest = TIME_LIMIT, longest = 0;
    for (Bins *part = binning->parts; part < binning->parts + MOST_JOBS; part++) {
        shortest = part->shortest ? MIN(shortest, part->shortest) : shortest;
        longest = MAX(longest, part->longest);
    }
    shortest = MIN(shortest, longest);
    *PUSH(binning->edges) = 0;
    if (binning->scope->request.linear) {
        Time step = units_round_step(longest / (Time)(wanted ? wanted : LINEAR_BINS) + 1);
        add_even_edges(binning, 0, step, longest);
    } else if (!wanted && longest / 10 < shortest) {
        /* Three bins to a decade would hide the very imbalance that the heat map is for. */
        Time step = units_round_step(MAX(longest - shortest, longest / 10) / LINEAR_BINS + 1);
        add_even_edges(binning, shortest - shortest % step, step, longest);
    } else {
        add_growing_edges(binning, shortest, longest, wanted);
    }
}

static int by_name_and_bin(const void *a, const void *b, void *trace)
{
    const Bin *left = a, *right = b;
    int order = ORDER(left->group, right->group);
    order = order || left->type == right->type
                ? order
                : text_compare(trace_text(trace, left->type), trace_text(trace, right->type));
    order = order || left->name == right->name
                ? order
                : text_compare(trace_text(trace, left->name), trace_text(trace, right->name));
    return order ? order : ORDER(left->bin, right->bin);
}

static void add_rows(Table *table, Binning *binning)
{
    const Trace *trace = table->trace;
    for (Bins *part = binning->parts + 1; part < binning->parts + MOST_JOBS; part++)
        EACH (bin, part->bins)
            if (!work_stopped(table->work))
                add_bin(binning->parts, bin);
    SORT_UNTIL_STOPPED(binning->parts[0].bins, by_name_and_bin, (void *)trace, table->work);
    EACH (bin, binning->parts[0].bins) {
        if (work_stopped(table->work))
            break;
        Cell cells[] = {cell_name(trace, bin->name),
                        cell_time(trace, binning->edges.at[bin->bin]),
                        cell_time(trace, binning->edges.at[bin->bin + 1]),
                        cell_number(bin->count),
                        cell_time(trace, bin->total),
                        cell_name(trace, bin->type),
                        cell_rank(trace, bin->lane),
                        cell_lane(trace, bin->lane)};
        memcpy(table_add_row(table), cells, table->width * sizeof *cells);
    }
    /* The picture needs the empty bins too. */
    *PUSH(binning->edges) = -1;
    table->own = (void *)text_keep(&table->arena, (Text){(const char *)binning->edges.at,
                                                         binning->edges.count * sizeof(Time)})
                     .at;
}

static bool make_table(Scope *scope, Table *table)
{
    Binning *binning = NEW(Binning, 1);
    binning->scope = scope;
    Ids types = {0};
    uint64_t wanted = 0;
    bool known = scope_key(scope, HISTOGRAM_VIEW.keys, &binning->key) &&
                 scope_count(scope, "bins", scope->request.bins, &wanted) &&
                 scope_allows_ranks(scope, binning->key == BY_RANK) &&
                 scope_types(scope, KIND_STATE, &types) && scope_names(scope, &binning->wanted);
    if (known) {
        table_add_columns(table, COLUMNS, RANK + binning->key);
        binning->tracks = scope_tracks(scope, &types);
        work_each(scope->work, binning->tracks.count, add_track, binning);
        choose_edges(binning, MIN(wanted, MOST_BINS));
        work_each(scope->work, binning->tracks.count, add_track, binning);
        add_rows(table, binning);
    }
    for (Bins *part = binning->parts; part < binning->parts + MOST_JOBS; part++) {
        dict_free(&part->ids);
        free(part->bins.at);
    }
    free((void *)binning->tracks.at);
    free(binning->wanted);
    free(binning->edges.at);
    free(binning);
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
    .abilities = VIEW_LINEAR_BINS,
    .keys = "name rank lane",
    .groups = true,
    .layout = LAYOUT_PICTURE,
    .has = trace_has_states,
    .table = make_table,
    .picture = make_picture,
    .inspect = inspect,
    .open = open_bin,
};
