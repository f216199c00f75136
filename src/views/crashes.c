#include "analysis/latency.h"
#include "views/bars.h"
#include "views/crashes_figures.h"

#include <stdio.h>

/* In the order of processCrash.py. */
static const unsigned DETECTOR_SETS[] = {DETECTOR_LOOP,
                                         DETECTOR_BRANCH,
                                         DETECTOR_ASSIGN,
                                         DETECTOR_LOOP | DETECTOR_BRANCH,
                                         DETECTOR_LOOP | DETECTOR_ASSIGN,
                                         DETECTOR_BRANCH | DETECTOR_ASSIGN,
                                         DETECTOR_ALL};

static const Column RATED[] = {{"count", UNIT_COUNT, 0},
                               {"rate", UNIT_SHARE, 0},
                               {"ci_low", UNIT_SHARE, 0},
                               {"ci_high", UNIT_SHARE, 0}};
static const Column EXCEPTION_KEYS[] = {{"code", UNIT_NUMBER, 0}, {"name", UNIT_TEXT, 0}};

void crashes_fill_rate(Cell *cells, Rate rate)
{
    cells[0] = cell_real(rate.value);
    cells[1] = cell_real(rate.low);
    cells[2] = cell_real(rate.high);
}

Label crashes_rate_label(Rate rate)
{
    Label label;
    snprintf(label.text, sizeof label.text, "%.8s (%.8s to %.8s)", units_percent(rate.value).text,
             units_percent(rate.low).text, units_percent(rate.high).text);
    return label;
}

Text crashes_denominator(const Tally *tally, Arena *arena)
{
    uint64_t none = tally->outcomes[OUTCOME_NONE];
    if (!tally->trials)
        return TEXT("There are no trials, so there are no rates.");
    if (!tally_decided(tally))
        return text_format(arena, "No trial has an outcome (0 of %s), so there are no rates.",
                           units_count(none).text);
    return text_format(
        arena, "Rates are of the %s with an outcome, with 95%% Wilson intervals%s%s%s.",
        tally_decided(tally) == 1
            ? "one trial"
            : text_format(arena, "%s trials", units_count(tally_decided(tally)).text).at,
        none ? "; " : "", none ? units_count(none).text : "",
        !none       ? ""
        : none == 1 ? " without one is left out"
                    : " without one are left out");
}

static void add_rated(Table *table, Cell key, uint64_t count, uint64_t tried)
{
    Cell *cells = table_add_row(table);
    cells[0] = key;
    cells[1] = cell_number(count);
    crashes_fill_rate(cells + 2, rate_of(count, tried));
}

static void by_outcome(const Mask *mask, Table *table)
{
    const Trace *trace = table->trace;
    Tally tally = outcomes_tally(trace, mask);
    table_add_columns(table, &(Column){"outcome", UNIT_TEXT, COLUMN_COLOURED}, 1);
    table_add_columns(table, RATED, COUNT(RATED));
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        if (outcome_is_possible(trace, outcome))
            add_rated(table, cell_name(trace, outcome_name(trace, outcome)),
                      tally.outcomes[outcome], outcome == OUTCOME_NONE ? 0 : tally_decided(&tally));
    table_note(table, "%s", crashes_denominator(&tally, &table->arena).at);
}

static void by_detector(const Mask *mask, Table *table)
{
    Tally tally = outcomes_tally(table->trace, mask);
    uint64_t sdc = tally.outcomes[OUTCOME_SDC];
    table_add_columns(table, &(Column){"detector", UNIT_TEXT, 0}, 1);
    table_add_columns(table, RATED, COUNT(RATED));
    for (size_t i = 0; i < COUNT(DETECTOR_SETS); i++)
        add_rated(table, cell_text(text_of(detectors_text(DETECTOR_SETS[i]))),
                  tally.detectors[DETECTOR_SETS[i]], sdc);
    if (!sdc) {
        table_note(table, "No trial is an SDC, so the coverage is unknown.");
        return;
    }
    table_note(table, "Coverage: some detector caught %s of %s SDC trials, %s.",
               units_count(tally.detected).text, units_count(sdc).text,
               crashes_rate_label(rate_of(tally.detected, sdc)).text);
    table_note(table,
               "Rows overlap: a trial counts for each detector and each combination that it has.");
}

static void by_site(const Mask *mask, Table *table)
{
    static const Column COLUMNS[] = {{"detector", UNIT_NUMBER, 0},
                                     {"line", UNIT_NUMBER, 0},
                                     {"count", UNIT_COUNT, COLUMN_BAR},
                                     {"trials", UNIT_COUNT, 0},
                                     {"kind", UNIT_TEXT, 0}};
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    DetectorSites sites = outcomes_sites(table->trace, mask);
    EACH (site, sites) {
        Cell row[] = {cell_number(site->hit.detector), cell_number(site->hit.line),
                      cell_number(site->hit.count), cell_number(site->trials),
                      cell_text(text_of(detectors_text((unsigned)site->hit.kind)))};
        memcpy(table_add_row(table), row, sizeof row);
    }
    table_note(table,
               "Of SDC trials only. The count is of lines printed, one for each GPU thread.");
    free(sites.at);
}

/* Returns the cells after the code and the name. */
static Cell *add_exception_row(Table *table, const Exception *exception)
{
    Cell *cells = table_add_row(table);
    cells[0] = cell_known(exception->code);
    cells[1] =
        exception->name ? cell_name(table->trace, exception->name) : cell_text(TEXT("unknown"));
    return cells + COUNT(EXCEPTION_KEYS);
}

static void by_exception(const Mask *mask, Table *table)
{
    static const Column COLUMNS[] = {
        {"count", UNIT_COUNT, 0},
        {"latency_median_ns", UNIT_SPAN, COLUMN_OPTIONAL},
        {"latency_max_ns", UNIT_SPAN, COLUMN_OPTIONAL},
        {"immediate", UNIT_COUNT, COLUMN_OPTIONAL},
        {"latency_p90_ns", UNIT_SPAN, COLUMN_OPTIONAL},
        {"latency_p99_ns", UNIT_SPAN, COLUMN_DETAIL},
        {"latency_min_ns", UNIT_SPAN, COLUMN_DETAIL},
    };
    bool timed = trials_are_debugged(table->trace);
    table_add_columns(table, EXCEPTION_KEYS, COUNT(EXCEPTION_KEYS));
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    table->columns[COUNT(EXCEPTION_KEYS)].flags = timed ? 0 : COLUMN_BAR;
    Exceptions exceptions = exceptions_find(table->trace, mask);
    EACH (exception, exceptions) {
        Cell row[] = {cell_number(exception->count),
                      cell_known(latency_percentile(exception, 50)),
                      cell_known(latency_percentile(exception, 100)),
                      timed ? cell_number(exception->immediate) : NO_CELL,
                      cell_known(latency_percentile(exception, 90)),
                      cell_known(latency_percentile(exception, 99)),
                      cell_known(latency_percentile(exception, 0))};
        memcpy(add_exception_row(table, exception), row, sizeof row);
    }
    table_note(table, timed ? "Immediate crashes are counted, but kept out of the latencies."
                            : "Latencies are unavailable: this injector does not measure them.");
    exceptions_free(&exceptions);
}

static void add_bins(Table *table, const Exception *exception)
{
    size_t last = latency_bin(LAST(exception->latencies).key), before = 0;
    for (size_t bin = latency_bin(exception->latencies.at[0].key); bin <= last; bin++) {
        size_t below = latency_count_below(exception, latency_edge(bin + 1));
        Cell row[] = {cell_number(latency_edge(bin)), cell_number(latency_edge(bin + 1)),
                      cell_number(below - before),
                      cell_real((double)below / (double)exception->latencies.count)};
        memcpy(add_exception_row(table, exception), row, sizeof row);
        before = below;
    }
}

static void by_latency(const Mask *mask, Table *table)
{
    static const Column COLUMNS[] = {{"from_ns", UNIT_SPAN, 0},
                                     {"to_ns", UNIT_SPAN, 0},
                                     {"count", UNIT_COUNT, COLUMN_BAR},
                                     {"cumulative", UNIT_SHARE, 0}};
    table_add_columns(table, EXCEPTION_KEYS, COUNT(EXCEPTION_KEYS));
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    Exceptions exceptions = exceptions_find(table->trace, mask);
    EACH (exception, exceptions)
        if (exception->latencies.count)
            add_bins(table, exception);
    table_note(table, "Immediate crashes have no latency, and are left out.");
    exceptions_free(&exceptions);
}

static void ask_outcome(const Row *row, Buffer *where)
{
    buffer_string(where, row_condition(row, "outcome"));
}

static void ask_detector(const Row *row, Buffer *where)
{
    buffer_string(where, "outcome == sdc");
    for (Text rest = cell_as_text(row->cells[0]); rest.size;) {
        Text kind = text_cut(&rest, '+');
        buffer_format(where, " and detectors ~ /%.*s%s/", WHOLE(kind),
                      text_is(kind, "all") ? "" : "|all");
    }
}

static void ask_site(const Row *row, Buffer *where)
{
    buffer_format(where, "outcome == sdc and sites ~ /\\b%lu@%lu\\b/",
                  (unsigned long)row->cells[0].low, (unsigned long)row->cells[1].low);
}

static void ask_exception(const Row *row, Buffer *where)
{
    if (!row->cells[0].tag) {
        buffer_string(where, "outcome == crash and exception == \"\"");
        return;
    }
    buffer_format(where, "outcome != none and %s and exception == ", row_condition(row, "code"));
    expression_add_literal(where, row->cells[1]);
}

static void ask_latency(const Row *row, Buffer *where)
{
    ask_exception(row, where);
    buffer_format(where, " and latency >= %s and latency < %s",
                  units_time_exact((Time)row_cell(row, "from_ns").low, NANOSECOND_DECIMALS).text,
                  units_time_exact((Time)row_cell(row, "to_ns").low, NANOSECOND_DECIMALS).text);
}

static void ask_breakdown(const Row *row, Buffer *where)
{
    buffer_string(where, row_condition(row, row->scope->request.by));
}

static const struct Grouping {
    const char *key;
    void (*fill)(const Mask *mask, Table *table);
    void (*ask)(const Row *row, Buffer *where); /* for the trials of a row */
    const char *title, *axis;
    bool needs_debugger;
} GROUPINGS[] = {
    {"outcome", by_outcome, ask_outcome, "Outcomes of fault injection", "Share of trials", false},
    {"exception", by_exception, ask_exception, "Crashes by exception", "Trials", false},
    {"latency", by_latency, ask_latency, "Crash latency", "Trials", true},
    {"detector", by_detector, ask_detector, "Detected silent data corruption",
     "Share of SDC trials", true},
    {"site", by_site, ask_site, "Detector hits in SDC trials", "Lines printed", true},
    {NULL, NULL, ask_breakdown, NULL, "Share of the group's trials", false},
};

static const struct Grouping *grouping_of(const Scope *scope)
{
    const struct Grouping *grouping = GROUPINGS;
    while (scope->request.by && grouping->key && strcmp(grouping->key, scope->request.by) != 0)
        grouping++;
    return grouping;
}

/* A --where that neither kind of row understands is blamed as far into it as either got. */
static bool filter_own_rows(const Scope *scope, const Table *trials, Table *table)
{
    Scope own = *scope;
    own.request = (Request){.where = scope->request.where};
    table_count(table);
    table->total = table->shown;
    if (view_filter(&own, table))
        return true;
    Error other = {0};
    expression_free(view_condition("--where", own.request.where, trials, &other));
    if (scope->error->position && other.position >= scope->error->position)
        *scope->error = other;
    return false;
}

static bool fill(const Scope *scope, Table *trials, Table *table)
{
    const struct Grouping *grouping = grouping_of(scope);
    if (grouping->needs_debugger && !trials_are_debugged(scope->trace))
        return FAIL(scope->error, ERROR_UNAVAILABLE,
                    "%s logs say nothing about a %s; only GPU-Qin logs do", scope->trace->format,
                    grouping->key);
    if (grouping->fill)
        grouping->fill(trials_mask(trials), table);
    else if (!crashes_breakdown(scope, trials, table))
        return false;
    if (trials->shown < trials->total)
        table_note(table, "The filter keeps %s of %s trials.", units_count(trials->shown).text,
                   units_count(trials->total).text);
    return !scope->request.where || trials_understand_where(scope) ||
           filter_own_rows(scope, trials, table);
}

static bool make_table(Scope *scope, Table *table)
{
    Table *trials = trials_filtered(scope);
    bool filled = trials && fill(scope, trials, table);
    table_free(trials);
    scope->filtered = true;
    return filled;
}

static bool draw(Scope *scope, Table *table, Picture *picture)
{
    const struct Grouping *grouping = grouping_of(scope);
    picture->title = grouping->title
                         ? text_of(grouping->title)
                         : text_format(&picture->arena, "Outcomes by %s", scope->request.by);
    if (grouping->fill == by_exception || grouping->fill == by_latency) {
        Table *trials = trials_filtered(scope);
        bool drawn = trials &&
                     crashes_draw_latencies(trials, table, grouping->fill == by_exception, picture);
        bool failed = !trials;
        table_free(trials);
        if (drawn || failed)
            return drawn;
    }
    if (table_column(table, "ci_low") >= 0)
        crashes_draw_rates(table, picture);
    else
        bars_of_table(table, picture);
    picture->axis_title = text_of(grouping->axis);
    return true;
}

static void open_figure(const Row *row, Target *target)
{
    Buffer where = {0};
    if (trials_understand_where(row->scope))
        buffer_format(&where, "(%s) and ", row->scope->request.where);
    grouping_of(row->scope)->ask(row, &where);
    *target =
        (Target){.view = TRIALS_VIEW.name, .where = text_keep(row->arena, buffer_text(&where)).at};
    buffer_free(&where);
}

const View CRASHES_VIEW = {
    .name = "crashes",
    .title = "Crashes",
    .purpose = "outcome rates, exceptions and detectors of a fault-injection campaign",
    .kind = KIND_CONTAINER,
    .keys = "outcome exception latency detector site kernel opcode register bit fate file",
    .groups = true,
    .layout = LAYOUT_BOTH,
    .lack = NO_CAMPAIGN,
    .has = trace_has_campaign,
    .table = make_table,
    .picture = draw,
    .open = open_figure,
};
