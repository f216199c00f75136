/* The memory view: a row for each rank, each sample or each figure. */
#include "views/memory/figures.h"
#include "views/memory/picture.h"
#include "views/records/listing.h"

#include <math.h>

extern const View MEMORY_VIEW;

enum { BY_RANK, BY_SAMPLE, BY_FIGURE };
enum { RANK, SAMPLES, RSS, HWM, GROWTH, FINISHED, TREND, ODD, ELAPSED, GROWTH_RATE };
enum { TREND_WIDTH = 16 };

static const char KEYS[] = "rank sample figure";

static const Column RANK_COLUMNS[] = {
    {"rank", UNIT_NUMBER, .role = HOLDS_RANK},
    {"samples", UNIT_COUNT, COLUMN_REDUNDANT},
    {"rss_bytes", UNIT_BYTES, COLUMN_NEEDED},
    {"hwm_bytes", UNIT_BYTES, COLUMN_NEEDED},
    {"growth_bytes", UNIT_BYTES, COLUMN_NEEDED},
    {"finished", UNIT_FLAG, 0},
    {"trend", UNIT_TEXT, COLUMN_REDUNDANT},
    {"odd", UNIT_FLAG, COLUMN_DETAIL},
    {"elapsed_ns", UNIT_SPAN, COLUMN_DETAIL},
    {"growth_per_hour_bytes", UNIT_BYTES, COLUMN_OPTIONAL},
};

static const Column SAMPLE_TABLE[] = {
    {"rank", UNIT_NUMBER, .role = HOLDS_RANK},
    {"sample", UNIT_NUMBER, COLUMN_NEEDED},
    {"label", UNIT_TEXT, COLUMN_SUBJECT},
    {"dt_ns", UNIT_SPAN, 0},
    {"rss_bytes", UNIT_BYTES, 0},
    {"hwm_bytes", UNIT_BYTES, 0},
    {"elapsed_ns", UNIT_SPAN, 0},
};

/* Where each of those is stored. */
static const int STORED[COUNT(SAMPLE_TABLE)] = {
    SAMPLE_LANE, SAMPLE_NUMBER, SAMPLE_LABEL, SAMPLE_INTERVAL, SAMPLE_RSS, SAMPLE_HWM, SAMPLE_TIME};

typedef struct {
    Footprints footprints;
    Ids lanes; /* of each partition of samples */
} Memory;

static Cell sample_cell(const Trace *trace, size_t row, size_t column)
{
    int64_t value = series_get(&trace->samples, row, STORED[column]);
    return STORED[column] == SAMPLE_LANE    ? cell_rank(trace, (LaneId)value)
           : STORED[column] == SAMPLE_LABEL ? cell_name(trace, (Name)value)
                                            : cell_known(value);
}

/* Lanes are in the order of their ranks. */
static LaneId lane_of_rank(const Trace *trace, int64_t rank)
{
    const LaneId *found = trace->order.at;
    for (size_t left = trace->order.count; left > 1; left -= left / 2)
        found += trace->lanes.at[found[left / 2]].rank <= rank ? left / 2 : 0;
    return *found;
}

/* A negative number counts from the end. */
static Cell sample_at(const void *context, Cell rank, int64_t sample, size_t column)
{
    const Footprints *footprints = context;
    if (cell_kind(rank) != CELL_NUMBER)
        return NO_CELL;
    LaneId lane = lane_of_rank(footprints->trace, (int64_t)rank.low);
    int64_t count = footprints->trace->memory.at[lane].samples;
    sample += sample < 0 ? count : 0;
    return sample < 0 || sample >= count
               ? NO_CELL
               : sample_cell(footprints->trace, footprints_row(footprints, lane, (size_t)sample),
                             column);
}

/* All ranks share one scale, so that the odd one stands out. Each mark is the highest of its
 * samples. */
static Cell trend_cell(const Footprints *footprints, LaneId lane, Arena *scratch)
{
    static const char MARKS[][4] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const Footprint *footprint = &footprints->lanes[lane];
    char text[TREND_WIDTH * 3];
    size_t marks = MIN(footprint->count, TREND_WIDTH), size = 0;
    for (size_t mark = 0, sample = 0; mark < marks; mark++) {
        int64_t highest = -1;
        for (; sample < (mark + 1) * footprint->count / marks; sample++) {
            int64_t rss = footprints_get(footprints, lane, footprint->first + sample, SAMPLE_RSS);
            highest = MAX(highest, rss);
        }
        if (highest < 0)
            continue;
        double level = (double)(highest - footprints->least_rss) /
                       (double)MAX(footprints->most_rss - footprints->least_rss,
                                   footprints->most_rss / 10 + 1);
        memcpy(text + size, MARKS[(size_t)(level * 7 + 0.5)], 3);
        size += 3;
    }
    return cell_text(text_keep(scratch, (Text){text, size}));
}

static void fetch_ranks(Fetch *fetch, const Partition *partition, uint64_t item, size_t count,
                        Cell *cells)
{
    (void)partition;
    const Trace *trace = fetch->table->trace;
    const Footprints *footprints = &((const Memory *)fetch->table->own)->footprints;
    for (size_t i = item; i < item + count; i++, cells += fetch->table->width) {
        LaneId lane = footprints->order.at[i];
        const Footprint *footprint = &footprints->lanes[lane];
        cells[RANK] = cell_rank(trace, lane);
        cells[SAMPLES] = cell_number(footprint->count);
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            cells[RSS + figure] = footprint->figures[figure] == NO_FIGURE
                                      ? NO_CELL
                                      : cell_number(footprint->figures[figure]);
        cells[FINISHED] = cell_number(trace->memory.at[lane].finished);
        cells[ODD] = cell_number(footprint->grows);
        cells[ELAPSED] = cell_number(trace->memory.at[lane].elapsed);
        double hourly = 3600 * footprint_growth_rate(trace, footprint);
        cells[GROWTH_RATE] = isnan(hourly) ? NO_CELL : cell_number((Wide)round(hourly));
        if (WANTS(fetch, TREND))
            cells[TREND] = trend_cell(footprints, lane, fetch->scratch);
    }
}

static void fetch_samples(Fetch *fetch, const Partition *partition, uint64_t item, size_t count,
                          Cell *cells)
{
    (void)partition;
    const Trace *trace = fetch->table->trace;
    const Footprints *footprints = &((const Memory *)fetch->table->own)->footprints;
    for (size_t i = item; i < item + count; i++, cells += fetch->table->width) {
        size_t row = footprints->rows[i];
        for (size_t column = 0; column < COUNT(SAMPLE_TABLE); column++)
            if (WANTS(fetch, column))
                cells[column] = sample_cell(trace, row, column);
        if (listing_wants_from(fetch, COUNT(SAMPLE_TABLE)))
            listing_fill_extras(fetch, SAMPLE_FIELDS, COUNT(SAMPLE_TABLE),
                                series_bytes(&trace->samples, row), cells);
    }
}

static void free_memory(void *own)
{
    Memory *memory = own;
    footprints_free(&memory->footprints);
    free(memory->lanes.at);
    free(memory);
}

static const RowKind RANKS = {.fetch = fetch_ranks, .free = free_memory};
static const RowKind SAMPLE_ROWS = {.fetch = fetch_samples, .free = free_memory};

static Memory *begin_table(const Scope *scope, Table *table, const RowKind *kind)
{
    Memory *memory = NEW(Memory, 1);
    memory->footprints = footprints_find(scope->trace, &scope->selection, true, scope->work);
    table->own = memory;
    table->kind = kind;
    table->vocabulary.at_columns = SAMPLE_TABLE;
    table->vocabulary.at_count = COUNT(SAMPLE_TABLE);
    table->vocabulary.at_key = RANK;
    table->vocabulary.at = sample_at;
    table->vocabulary.context = &memory->footprints;
    return memory;
}

static void list_ranks(const Scope *scope, Table *table)
{
    const Footprints *footprints = &begin_table(scope, table, &RANKS)->footprints;
    table_add_columns(table, RANK_COLUMNS, COUNT(RANK_COLUMNS));
    table_add_partition(table, NULL, 0, footprints->order.count, NULL, 0);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (footprints->spreads[figure].ranks)
            table_note(table, "%s: %s.", memory_figure_title(figure),
                       memory_spread_text(footprints, figure, &table->arena).at);
}

static void list_samples(const Scope *scope, Table *table)
{
    Memory *memory = begin_table(scope, table, &SAMPLE_ROWS);
    table_add_columns(table, SAMPLE_TABLE, COUNT(SAMPLE_TABLE));
    listing_add_extras(table, SAMPLE_FIELDS);
    EACH (lane, scope->selection.lanes) {
        const Footprint *footprint = &memory->footprints.lanes[*lane];
        size_t first = memory->footprints.starts[*lane] + footprint->first;
        if (!footprint->count)
            continue;
        table_add_partition(table, NULL, first, first + footprint->count, NULL, 0);
        *PUSH(memory->lanes) = *lane;
    }
}

static void list_figures(const Scope *scope, Table *table)
{
    static const char *const NAMES[FIGURE_COUNT] = {"rss", "hwm", "growth"};
    static const Column COLUMNS[] = {
        {"figure", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_FIGURES, "rss hwm growth"},
        {"min_bytes", UNIT_BYTES, 0},
        {"mean_bytes", UNIT_BYTES, 0},
        {"max_bytes", UNIT_BYTES, 0},
        {"max_rank", UNIT_NUMBER, 0},
        {"min_rank", UNIT_NUMBER, 0},
        {"ranks", UNIT_COUNT, 0}};
    Footprints footprints = footprints_find(scope->trace, &scope->selection, false, scope->work);
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const Spread *spread = &footprints.spreads[figure];
        if (!spread->ranks)
            continue;
        Cell row[] = {cell_text(text_of(NAMES[figure])),
                      cell_number(spread->least),
                      cell_number(spread->mean),
                      cell_number(spread->most),
                      cell_rank(scope->trace, spread->most_lane),
                      cell_rank(scope->trace, spread->least_lane),
                      cell_number(spread->ranks)};
        memcpy(table_add_row(table), row, sizeof row);
    }
    footprints_free(&footprints);
}

static bool make_table(Scope *scope, Table *table)
{
    static void (*const LISTS[])(const Scope *scope, Table *table) = {
        [BY_RANK] = list_ranks, [BY_SAMPLE] = list_samples, [BY_FIGURE] = list_figures};
    size_t key;
    if (!scope_key(scope, KEYS, &key))
        return false;
    LISTS[key](scope, table);
    if (!scope->trace->samples.count)
        table_note(table, "%s", NO_SAMPLES);
    return true;
}

/* The ranks that have a row left after the filters. */
static Ids shown_lanes(const Table *table)
{
    const Memory *memory = table->own;
    Ids lanes = {0};
    for (size_t i = 0; i < memory->lanes.count; i++)
        if (table->partitions.at[i].mask.count)
            *PUSH(lanes) = memory->lanes.at[i];
    for (size_t i = 0; table->kind == &RANKS && i < memory->footprints.order.count; i++)
        if (mask_has(&table->partitions.at[0].mask, i))
            *PUSH(lanes) = memory->footprints.order.at[i];
    return lanes;
}

static bool draw(Scope *scope, Table *table, Picture *picture)
{
    Table *ranks = table->own ? NULL : table_new(scope->trace, scope->work);
    if (ranks)
        list_ranks(scope, table = ranks);
    Ids lanes = shown_lanes(table);
    memory_draw(&((const Memory *)table->own)->footprints, &lanes, scope->selection.window,
                picture);
    free(lanes.at);
    table_free(ranks);
    return true;
}

static void open_rank(const Row *row, Target *target)
{
    Cell rank = row_cell(row, row->table->own ? "rank" : "max_rank");
    *target = (Target){0};
    if (row->table->kind != &SAMPLE_ROWS)
        *target = (Target){.view = MEMORY_VIEW.name,
                           .by = "sample",
                           .rank = ranks_one((int32_t)rank.low, row->arena)};
}

const View MEMORY_VIEW = {
    .name = "memory",
    .title = "Memory",
    .purpose = "each rank's memory, from the lines that FRSS prints",
    .kind = KIND_CONTAINER,
    .abilities = VIEW_DETAILS,
    .keys = KEYS,
    .groups = true,
    .layout = LAYOUT_BOTH,
    .lack = "there are no memory samples: they come from a job's output with [FRSS] lines; for "
            "memory that a tracer has recorded, see the counters view",
    .has = trace_has_memory,
    .table = make_table,
    .picture = draw,
    .open = open_rank,
};
