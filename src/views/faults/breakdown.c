#include "views/faults/breakdown.h"

#include "table/caveats.h"
#include "table/group.h"
#include "views/faults/parts.h"
#include "views/faults/rates.h"

typedef struct {
    Table *table;
    size_t keys;     /* columns, apart from the outcome */
    bool by_outcome; /* which then has rows instead of columns */
    bool by_mode;    /* unasked: it is the first key, but the last column */
    OutcomeCounts all;
} Breakdown;

static void add_columns(const Breakdown *breakdown, const Table *groups)
{
    Table *table = breakdown->table;
    for (size_t i = breakdown->by_mode; i < breakdown->keys + breakdown->by_outcome; i++) {
        Column key = groups->columns[i];
        table_add_columns(table,
                          &(Column){text_keep(&table->arena, text_of(key.name)).at, key.unit,
                                    key.flags & (COLUMN_COLOURED | COLUMN_NEEDED | COLUMN_SPARSE |
                                                 COLUMN_FIGURES),
                                    key.choices},
                          1);
    }
    const Column rated[] = {{"count", UNIT_COUNT, 0},
                            {breakdown->by_outcome ? "rate" : "failure_rate", UNIT_SHARE, 0},
                            {"ci_low", UNIT_SHARE, 0},
                            {"ci_high", UNIT_SHARE, 0}};
    table_add_columns(table, rated, COUNT(rated));
    if (breakdown->by_outcome)
        return;
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        table_add_columns(table,
                          &(Column){outcome_text(outcome), UNIT_COUNT,
                                    outcome_is_possible(table->trace, outcome) ? 0 : COLUMN_DETAIL},
                          1);
    table_add_columns(table, &(Column){"sdc_rate", UNIT_SHARE, COLUMN_DETAIL}, 1);
}

/* Returns the cells after the keys. */
static Cell *add_row(const Breakdown *breakdown, const Cell *keys)
{
    Table *table = breakdown->table;
    Cell *cells = table_add_row(table);
    if (breakdown->by_mode)
        cells[table->width - 1] = keys[0];
    for (size_t i = breakdown->by_mode; i < breakdown->keys; i++)
        *cells++ = keys[i].tag == CELL_TEXT
                       ? cell_text(text_keep(&table->arena, cell_as_text(keys[i])))
                       : keys[i];
    return cells;
}

static void add_group(const Breakdown *breakdown, const Cell *keys, const OutcomeCounts *counts)
{
    uint64_t decided = outcomes_decided(counts);
    Cell *cells = add_row(breakdown, keys);
    cells[0] = cell_number(counts->trials);
    rates_fill(cells + 1, rate_of(decided - counts->outcomes[OUTCOME_MASKED], decided));
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        cells[4 + outcome] = cell_number(counts->outcomes[outcome]);
    cells[4 + OUTCOME_COUNT] = cell_real(rate_of(counts->outcomes[OUTCOME_SDC], decided).value);
}

static void add_outcomes(const Breakdown *breakdown, const Cell *keys, const OutcomeCounts *counts)
{
    const Trace *trace = breakdown->table->trace;
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        if (!counts->outcomes[outcome])
            continue;
        Cell *cells = add_row(breakdown, keys);
        cells[0] = cell_name(trace, outcome_name(trace, outcome));
        cells[1] = cell_number(counts->outcomes[outcome]);
        rates_fill(cells + 2, rate_of(counts->outcomes[outcome],
                                      outcome == OUTCOME_NONE ? 0 : outcomes_decided(counts)));
    }
}

/* The last row is of a group without outcomes. A check must count its rates as missing, unless a
 * key is unknown, as it is where nothing was injected. */
static void add_missing_row(const Breakdown *breakdown)
{
    Table *table = breakdown->table;
    size_t keys = breakdown->keys - breakdown->by_mode;
    const Cell *row = &LAST(table->cells) + 1 - table->width;
    for (size_t i = 0; i < keys; i++)
        if (!row[i].tag)
            return;
    Cell *missing =
        caveats_add_missing_rows(table, TEXT("in one group, no trial has an outcome. --where "
                                             "'outcome != none' leaves such groups out."));
    memcpy(missing, row, (keys + !breakdown->by_outcome) * sizeof *missing);
    if (breakdown->by_mode)
        missing[table->width - 1] = row[table->width - 1];
    if (!breakdown->by_outcome)
        missing[keys + 4 + OUTCOME_NONE] = row[keys];
}

static void count_row(OutcomeCounts *counts, const Cell *outcome_and_count)
{
    Outcome outcome = 0;
    while (!text_is(cell_as_text(outcome_and_count[0]), outcome_text(outcome)))
        outcome++;
    counts->trials += outcome_and_count[1].low;
    counts->outcomes[outcome] += outcome_and_count[1].low;
}

static bool same_keys(const Breakdown *breakdown, const Cell *a, const Cell *b)
{
    for (size_t i = 0; i < breakdown->keys; i++)
        if (cell_compare(a[i], b[i]))
            return false;
    return true;
}

/* The groups are in the order of their keys, of which the outcome is the last. */
static void add_rows(Breakdown *breakdown, const Table *groups)
{
    OutcomeCounts counts = {0};
    for (size_t at = 0; at < groups->cells.count; at += groups->width) {
        const Cell *row = groups->cells.at + at;
        count_row(&counts, row + breakdown->keys);
        count_row(&breakdown->all, row + breakdown->keys);
        if (at + groups->width < groups->cells.count &&
            same_keys(breakdown, row, row + groups->width))
            continue;
        (breakdown->by_outcome ? add_outcomes : add_group)(breakdown, row, &counts);
        if (breakdown->table->caveats.wanted && !outcomes_decided(&counts))
            add_missing_row(breakdown);
        counts = (OutcomeCounts){0};
    }
}

bool breakdown_table(const Scope *scope, Table *trials, Table *table)
{
    enum { MOST_KEYS = 32 };
    const TextList *by = scope->request.by;
    bool by_mode = parts_split_by_mode(scope->trace) && !list_has(by, TEXT("mode")) &&
                   !list_has(by, TEXT("file"));
    Breakdown breakdown = {.table = table, .keys = by_mode, .by_mode = by_mode};
    Buffer keys = {0};
    buffer_string(&keys, by_mode ? "mode," : "");
    for (size_t i = 0; i < list_count(by) && breakdown.keys < MOST_KEYS; i++) {
        Text key = by->at[i];
        breakdown.by_outcome |= text_is(key, "outcome");
        breakdown.keys += !text_is(key, "outcome");
        if (!text_is(key, "outcome"))
            buffer_format(&keys, "%.*s,", WHOLE(key));
    }
    buffer_string(&keys, "outcome");
    Table *groups = group_table(trials, list_of_words(buffer_terminated(&keys), &table->arena),
                                scope->selection.window, scope->error);
    buffer_free(&keys);
    if (!groups)
        return false;
    add_columns(&breakdown, groups);
    table_add_columns(table, &PARTS_MODE_COLUMN, by_mode);
    add_rows(&breakdown, groups);
    table_free(groups);
    if (!outcomes_decided(&breakdown.all))
        table_note(table, "%s", rates_denominator(&breakdown.all, &table->arena).at);
    else
        table_note(table,
                   "Rates are of a group's trials with an outcome, with 95%% Wilson intervals.%s",
                   breakdown.by_outcome ? "" : " A failure is any outcome but masked.");
    return true;
}
