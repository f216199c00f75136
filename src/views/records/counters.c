/* The counters view: a row for each step of a counter, and the counters' curves. */
#include "analysis/counters.h"
#include "views/records/counter_choice.h"
#include "views/records/counter_picture.h"
#include "views/records/counter_totals.h"
#include "views/records/listing.h"

enum { RANK, LANE, NAME, START, END, VALUE, EXTRAS };

static const Column COLUMNS[] = {
    {"rank", UNIT_NUMBER, COLUMN_OPTIONAL, .role = HOLDS_RANK},
    {"lane", UNIT_TEXT, .role = HOLDS_LANE},
    {"name", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_FIGURES},
    {"start_ns", UNIT_INSTANT, .role = HOLDS_START},
    {"end_ns", UNIT_INSTANT, COLUMN_REDUNDANT, .role = HOLDS_END},
    {"value", UNIT_COUNT, 0},
};

HOT static void fetch_steps(Fetch *fetch, const Partition *partition, uint64_t item, size_t count,
                            Cell *cells)
{
    const Trace *trace = fetch->table->trace;
    const Track *track = partition->track;
    const Type *type = trace_type(trace, track->type);
    for (size_t row = item; row < item + count; row++, cells += fetch->table->width) {
        cells[RANK] = cell_rank(trace, track->lane);
        cells[LANE] = cell_lane(trace, track->lane);
        cells[NAME] = cell_name(trace, type->name);
        if (WANTS(fetch, START) || WANTS(fetch, END)) {
            cells[START] = cell_time(trace, state_start(track, row));
            cells[END] = cell_time(trace, state_end(track, row));
        }
        if (WANTS(fetch, VALUE))
            cells[VALUE] = counter_value(type, track, row);
        if (listing_wants_from(fetch, EXTRAS))
            listing_fill_extras(fetch, KIND_COUNTER, EXTRAS, series_bytes(&track->rows, row),
                                cells);
    }
}

static const RowKind STEPS = {.fetch = fetch_steps, .time = listing_time, .find = listing_find};

static bool has_counters(const Trace *trace)
{
    return trace_has_kind(trace, KIND_COUNTER);
}

static bool make_table(Scope *scope, Table *table)
{
    if (!has_counters(scope->trace))
        table_note(table, "The trace has no counters.");
    if (scope->picture_only &&
        (!scope->request.by || counter_picture_is_by_lane(&scope->request))) {
        table_add_columns(table, COLUMNS, COUNT(COLUMNS));
        return true;
    }
    if (scope->request.by && strcmp(scope->request.by->text, "-") != 0)
        return counter_totals_table(scope, table);
    CounterChoice choice;
    bool made = counter_choice_find(scope, scope->request.type, &choice) &&
                counter_choice_make_formulas(scope, &choice);
    TrackList tracks = scope_tracks(scope, &choice.types);
    EACH (track, tracks)
        listing_add_rows(table, *track, overlap_of_intervals(*track, scope->selection.window));
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    listing_add_extras(table, KIND_COUNTER);
    table->kind = &STEPS;
    table->merged = true;
    free((void *)tracks.at);
    counter_choice_free(&choice);
    return made;
}

/* The pane opens on the curves, but totals are asked for to be read as a table. */
static void adapt(Request *request)
{
    if (request->by && !text_is(text_of(request->by->text), "-") &&
        !counter_picture_is_by_lane(request))
        request->picture = request->picture ? NULL : "";
}

static bool has_totals(const Table *table)
{
    return !table->merged && table_column(table, "name") == 0;
}

const View COUNTERS_VIEW = {
    .name = "counters",
    .title = "Counters",
    .purpose = "counters and variables over time, or their totals",
    .kind = KIND_COUNTER,
    .abilities = VIEW_DETAILS | VIEW_LISTS_RECORDS,
    .keys = "- name state function sample rank lane",
    .groups = true,
    .has = has_counters,
    .keeps_results = true,
    .table = make_table,
    .layout = LAYOUT_PICTURE,
    .pairs = has_totals,
    .adapt = adapt,
    .picture = counter_picture_draw,
    .inspect = counter_picture_inspect,
};
