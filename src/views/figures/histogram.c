/* The histogram view: states by their duration, as a table and as a heat map. */
#include "trace/derive.h"
#include "views/figures/histogram_picture.h"
#include "views/records/counter_choice.h"

extern const View HISTOGRAM_VIEW;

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

static void add_rows(Table *table, const Histogram *histogram, size_t keys)
{
    const Trace *trace = table->trace;
    EACH (entry, histogram->entries) {
        if (work_stopped(table->work))
            break;
        Cell cells[] = {[BIN_NAME] = cell_name(trace, entry->name),
                        [BIN_FROM] = cell_time(trace, histogram->edges.at[entry->bin]),
                        [BIN_TO] = cell_time(trace, histogram->edges.at[entry->bin + 1]),
                        [BIN_COUNT] = cell_number(entry->count),
                        [BIN_TOTAL] = cell_time(trace, entry->total),
                        [BIN_TYPE] = cell_name(trace, entry->type),
                        [BIN_RANK] = cell_rank(trace, entry->lane),
                        [BIN_LANE] = cell_lane(trace, entry->lane)};
        Cell *row = memcpy(table_add_row(table), cells, (BIN_RANK + keys) * sizeof *cells);
        if (table->width > BIN_RANK + keys)
            row[table->width - 1] =
                cell_real(real_sum_value(&entry->weighted) / real_sum_value(&entry->weight));
    }
}

static void *kept(Table *table, const void *from, size_t size)
{
    void *copy = arena_get(&table->arena, size);
    return size ? memcpy(copy, from, size) : copy;
}

/* The picture needs the empty bins too, and a state of each row. */
static void keep_bins(Table *table, const Histogram *histogram, Bins *bins)
{
    bins->histogram = *histogram;
    bins->histogram.edges.at =
        kept(table, histogram->edges.at, histogram->edges.count * sizeof(Time));
    bins->histogram.entries.at =
        kept(table, histogram->entries.at, histogram->entries.count * sizeof(HistogramEntry));
    table->own = kept(table, bins, sizeof *bins);
}

static bool read_durations(const Scope *scope, BinWishes *wishes)
{
    const char *typed = scope->request.durations;
    Period period;
    if (!typed)
        return true;
    bool valid = period_parse(&period, typed, &(Error){0}) && period.kind == PERIOD_TIMES &&
                 !strchr(typed, '%');
    Window range =
        valid ? period_window(&period, scope->trace, (Window){0, TIME_LIMIT}) : (Window){0};
    wishes->from = range.from;
    wishes->to = MIN(range.to, TIME_LIMIT);
    return (range.from >= 0 && wishes->from < wishes->to) ||
           FAIL(scope->error, ERROR_USAGE,
                "--durations needs a range such as 100ms..130ms, not '%.80s'", typed);
}

/* The bins are durations already, so that colouring is the usual one. */
static bool choose_counters(Scope *scope, CounterChoice *choice, HistogramQuestion *question)
{
    const char *what = scope->request.colour_by;
    if (!what || strcmp(what, "duration") == 0)
        return true;
    if (!counter_choice_find(scope, what, choice))
        return false;
    question->formula = choice->formulas.count ? choice->formulas.at[0] : NULL;
    question->counters = question->formula ? question->formula->counters
                                           : (Ids){choice->types.at, MIN(choice->types.count, 1)};
    return derive_tracks(scope->trace, question->counters.at, question->counters.count, scope->work,
                         scope->error);
}

static void fill(Scope *scope, Table *table, const HistogramQuestion *question)
{
    Bins bins = {.split = question->split, .wishes = question->bins};
    table_add_columns(table, COLUMNS, BIN_RANK + question->split);
    if (question->counters.count) {
        const Type *type = trace_type(scope->trace, question->counters.at[0]);
        bins.is_rate = !question->formula && type->meaning == MEANING_INCREASE;
        bins.value_column = table->width;
        table_add_columns(table,
                          &(Column){text_format(&table->arena, "%s%s", scope->request.colour_by,
                                                bins.is_rate ? "_per_second" : "")
                                        .at,
                                    UNIT_NUMBER},
                          1);
    }
    Histogram histogram = histogram_of(scope->trace, question, scope->work);
    add_rows(table, &histogram, question->split);
    /* A name may be in several types, and then only this tells its rows apart. */
    EACH (entry, histogram.entries)
        if (entry->type != histogram.entries.at[0].type)
            table->columns[BIN_TYPE].flags = COLUMN_LEADING;
    keep_bins(table, &histogram, &bins);
    histogram_free(&histogram);
}

static bool make_table(Scope *scope, Table *table)
{
    HistogramQuestion question = {.window = scope->selection.window,
                                  .bins.linear = scope->request.linear};
    Ids types = {0};
    CounterChoice choice = {0};
    uint8_t *wanted = NULL;
    size_t key; /* the view's keys are in the order of Split */
    bool known = scope_key(scope, HISTOGRAM_VIEW.keys, &key) &&
                 scope_count(scope, "bins", scope->request.bins, &question.bins.count) &&
                 read_durations(scope, &question.bins) &&
                 scope_allows_ranks(scope, key == SPLIT_BY_RANK) &&
                 scope_types(scope, KIND_STATE, &types) && scope_names(scope, &wanted) &&
                 choose_counters(scope, &choice, &question);
    if (known) {
        TrackList tracks = scope_tracks(scope, &types);
        question.tracks = &tracks;
        question.split = (Split)key;
        question.wanted = wanted;
        fill(scope, table, &question);
        free((void *)tracks.at);
    }
    counter_choice_free(&choice);
    free(wanted);
    free(types.at);
    return known;
}

static void open_bin(const Row *row, Target *target)
{
    *target = (Target){.view = "states",
                       .type = cell_as_text(row->cells[BIN_TYPE]).at,
                       .where = histogram_condition(row->table->trace,
                                                    row_condition(row, "name,rank,lane"),
                                                    (Time)row->cells[BIN_FROM].low,
                                                    (Time)row->cells[BIN_TO].low, row->arena)};
}

const View HISTOGRAM_VIEW = {
    .name = "histogram",
    .title = "Histogram",
    .purpose = "states by their duration",
    .kind = KIND_STATE,
    .abilities = VIEW_OPENS_ON_ACTIVITY | VIEW_OPENS_ON_PHASES | VIEW_BINS,
    .keeps_results = true,
    .is_made_ahead = true,
    .keys = "name rank lane",
    .groups = true,
    .layout = LAYOUT_PICTURE,
    .has = trace_has_states,
    .table = make_table,
    .picture = histogram_draw,
    .inspect = histogram_inspect,
    .zoom = histogram_zoom,
    .open = open_bin,
};
