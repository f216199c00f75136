#include "views/faults/tables.h"

#include "analysis/latency.h"
#include "table/caveats.h"
#include "views/faults/parts.h"
#include "views/faults/rates.h"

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
static const Column EXCEPTION_KEYS[] = {{"code", UNIT_NUMBER, COLUMN_SPARSE},
                                        {"name", UNIT_TEXT, 0}};

static Cell *add_rated(Table *table, Cell key, uint64_t count, uint64_t tried)
{
    Cell *cells = table_add_row(table);
    cells[0] = key;
    cells[1] = cell_number(count);
    rates_fill(cells + 2, rate_of(count, tried));
    return cells;
}

static void add_outcomes(Table *table, const OutcomeCounts *counts, Name mode)
{
    enum { MODE = 1 + COUNT(RATED) };
    const Trace *trace = table->trace;
    uint64_t decided = outcomes_decided(counts);
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        if (!outcome_is_possible(trace, outcome))
            continue;
        Cell name = cell_name(trace, outcome_name(trace, outcome));
        Cell *row = add_rated(table, name, counts->outcomes[outcome],
                              outcome == OUTCOME_NONE ? 0 : decided);
        if (table->width > MODE)
            row[MODE] = cell_name(trace, mode);
        if (decided || !counts->trials || outcome == OUTCOME_NONE)
            continue;
        Cell *missing =
            caveats_add_missing_rows(table, mode ? TEXT("in one mode, no trial has an outcome.")
                                                 : TEXT("no trial has an outcome."));
        memcpy(missing, row, table->width * sizeof *missing);
        missing[1] = NO_CELL;
    }
}

void tables_by_outcome(const Mask *mask, Table *table)
{
    const Trace *trace = table->trace;
    bool split = parts_split_by_mode(trace);
    OutcomeCounts counts = outcomes_count(trace, mask);
    table_add_columns(
        table, &(Column){"outcome", UNIT_TEXT, COLUMN_COLOURED | COLUMN_FIGURES, OUTCOME_WORDS}, 1);
    table_add_columns(table, RATED, COUNT(RATED));
    table_add_columns(table, &PARTS_MODE_COLUMN, split);
    CampaignParts modes =
        split ? outcomes_parts(trace, mask, 1U << TRAIT_MODE) : (CampaignParts){0};
    EACH (mode, modes)
        add_outcomes(table, &mode->counts, mode->traits[TRAIT_MODE]);
    if (!modes.count)
        add_outcomes(table, &counts, NO_NAME);
    table_note(table, "%s",
               modes.count > 1 && outcomes_decided(&counts)
                   ? "Rates are of a mode's trials with an outcome, with 95% Wilson intervals."
                   : rates_denominator(&counts, &table->arena).at);
    free(modes.at);
}

void tables_by_detector(const Mask *mask, Table *table)
{
    OutcomeCounts counts = outcomes_count(table->trace, mask);
    uint64_t sdc = counts.outcomes[OUTCOME_SDC];
    table_add_columns(table, &(Column){"detector", UNIT_TEXT, 0, DETECTOR_WORDS}, 1);
    table_add_columns(table, RATED, COUNT(RATED));
    for (size_t i = 0; i < COUNT(DETECTOR_SETS); i++)
        add_rated(table, cell_text(text_of(detectors_text(DETECTOR_SETS[i]))),
                  counts.detectors[DETECTOR_SETS[i]], sdc);
    if (!sdc) {
        table_note(table, "No trial is an SDC, so the coverage is unknown.");
        return;
    }
    table_note(table, "Coverage: some detector caught %s of %s SDC trials, %s.",
               units_count(counts.detected).text, units_count(sdc).text,
               rates_label(rate_of(counts.detected, sdc)).text);
    table_note(table,
               "Rows overlap: a trial counts for each detector and each combination that it has.");
}

void tables_by_site(const Mask *mask, Table *table)
{
    static const Column COLUMNS[] = {{"detector", UNIT_NUMBER, 0},
                                     {"line", UNIT_NUMBER, 0},
                                     {"count", UNIT_COUNT, COLUMN_BAR},
                                     {"trials", UNIT_COUNT, 0},
                                     {"kind", UNIT_TEXT, 0, "loop branch assign"}};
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

void tables_by_exception(const Mask *mask, Table *table)
{
    static const Column COLUMNS[] = {
        {"count", UNIT_COUNT, COLUMN_BAR},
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
    Exceptions exceptions = exceptions_find(table->trace, mask);
    table->columns[0].flags |= timed ? 0 : COLUMN_DETAIL; /* an Xid's name has its number */
    for (size_t i = COUNT(EXCEPTION_KEYS); timed && i < table->width; i++)
        table->columns[i].flags |= COLUMN_SPARSE;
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

void tables_by_latency(const Mask *mask, Table *table)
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
