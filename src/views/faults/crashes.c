/* The crashes view: the figures of a fault-injection campaign, by whatever --by names. */
#include "table/caveats.h"
#include "trace/trials.h"
#include "views/bars.h"
#include "views/faults/breakdown.h"
#include "views/faults/charts.h"
#include "views/faults/parts.h"
#include "views/faults/tables.h"
#include "views/faults/trials.h"

static void ask_outcome(const Row *row, Buffer *where)
{
    buffer_string(where, row_condition(row, "outcome,mode"));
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
    const TextList *by = row->scope->request.by;
    buffer_string(where, row_condition(row, list_has(by, TEXT("mode"))
                                                ? by->text
                                                : text_format(row->arena, "%s,mode", by->text).at));
}

static const struct Grouping {
    const char *key;
    void (*fill)(const Mask *mask, Table *table);
    void (*ask)(const Row *row, Buffer *where); /* for the trials of a row */
    const char *title, *axis;
    bool needs_debugger;
} GROUPINGS[] = {
    {
        .key = "outcome",
        .fill = tables_by_outcome,
        .ask = ask_outcome,
        .title = "Outcomes of fault injection",
        .axis = "Share of trials",
    },
    {
        .key = "exception",
        .fill = tables_by_exception,
        .ask = ask_exception,
        .title = "Crashes by exception",
        .axis = "Trials",
    },
    {
        .key = "latency",
        .fill = tables_by_latency,
        .ask = ask_latency,
        .title = "Crash latency",
        .axis = "Trials",
        .needs_debugger = true,
    },
    {
        .key = "detector",
        .fill = tables_by_detector,
        .ask = ask_detector,
        .title = "Detected silent data corruption",
        .axis = "Share of SDC trials",
        .needs_debugger = true,
    },
    {
        .key = "site",
        .fill = tables_by_site,
        .ask = ask_site,
        .title = "Detector hits in SDC trials",
        .axis = "Lines printed",
        .needs_debugger = true,
    },
    /* Any other keys are columns of the trials. */
    {.ask = ask_breakdown, .axis = "Share of the group's trials"},
};

static const struct Grouping *grouping_of(const Scope *scope)
{
    const struct Grouping *grouping = GROUPINGS;
    while (scope->request.by && grouping->key &&
           strcmp(grouping->key, scope->request.by->text) != 0)
        grouping++;
    return grouping;
}

/* Applies a --where to the figures, since it does not fit the trials. If it fits neither, the
 * mistake that is reported is the one further into it, as that is likelier what was meant. */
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
    if (grouping->fill)
        grouping->fill(trials_mask(trials), table);
    else if (!breakdown_table(scope, trials, table))
        return false;
    if (grouping->needs_debugger && !trials_are_debugged(scope->trace)) {
        /* Only the columns stay, since rows of zeros would pass for measurements. */
        table->cells.count = table->partitions.count = table->notes.count = 0;
        return FAIL(scope->error, ERROR_UNAVAILABLE,
                    "only GPU-Qin logs have latencies and detectors");
    }
    parts_note_pooling(trials_mask(trials), scope->request.by, table);
    /* A filter for the trials without an outcome leaves no others, and nothing is amiss in that. */
    if (trials_chosen_by_outcome(scope))
        table->caveats.missing_rows.count = 0;
    caveats_inherit(table, trials, &(Ids){0});
    if (trials->shown < trials->total)
        table_note(table, "The filter keeps %s of %s trials.", units_count(trials->shown).text,
                   units_count(trials->total).text);
    return !scope->request.where || trials_understand_where(scope) ||
           filter_own_rows(scope, trials, table);
}

static bool make_table(Scope *scope, Table *table)
{
    Table *trials = trials_filtered(scope, table->caveats.wanted);
    bool filled = trials && fill(scope, trials, table);
    table_free(trials);
    scope->filtered = true;
    return filled;
}

static bool draw_figures(Scope *scope, Table *table, Picture *picture)
{
    const struct Grouping *grouping = grouping_of(scope);
    picture->title = grouping->title ? text_of(grouping->title)
                                     : text_format(&picture->arena, "Outcomes by %s",
                                                   list_text(scope->request.by));
    if (grouping->fill == tables_by_exception || grouping->fill == tables_by_latency) {
        Table *trials = trials_filtered(scope, false);
        bool drawn = trials && charts_draw_latencies(
                                   trials, table, grouping->fill == tables_by_exception, picture);
        bool failed = !trials;
        table_free(trials);
        if (drawn || failed)
            return drawn;
    }
    if (table_column(table, "ci_low") >= 0)
        charts_draw_rates(table, picture);
    else
        bars_of_table(table, picture);
    picture->axis_title = text_of(grouping->axis);
    return true;
}

static bool draw(Scope *scope, Table *table, Picture *picture)
{
    bool drawn = draw_figures(scope, table, picture);
    EACH (note, table->notes)
        if (text_starts(*note, POOLED))
            picture->note = text_format(&picture->arena, "%.*s%s%s", WHOLE(picture->note),
                                        picture->note.size ? " " : "", note->at);
    return drawn;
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
    .abilities = VIEW_DETAILS,
    .keys = "outcome exception latency detector site kernel opcode register bit fate file",
    .groups = true,
    .layout = LAYOUT_BOTH,
    .lack = NO_CAMPAIGN,
    .has = trace_has_campaign,
    .table = make_table,
    .picture = draw,
    .open = open_figure,
};
