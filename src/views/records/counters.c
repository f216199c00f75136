#include "views/records/counters.h"

#include "trace/derive.h"
#include "views/records/listing.h"
#include "views/timeline/timeline.h"

enum { RANK, LANE, NAME, START, END, VALUE, EXTRAS };

static const Column COLUMNS[] = {
    {"rank", UNIT_NUMBER, COLUMN_OPTIONAL, .role = HOLDS_RANK},
    {"lane", UNIT_TEXT, .role = HOLDS_LANE},
    {"name", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_FIGURES},
    {"start_ns", UNIT_INSTANT, .role = HOLDS_START},
    {"end_ns", UNIT_INSTANT, COLUMN_REDUNDANT, .role = HOLDS_END},
    {"value", UNIT_COUNT, 0},
};

/* Counters that --match and --exclude would hide are never made. */
static bool drop_unwanted(const Scope *scope, Ids *types)
{
    uint8_t *wanted;
    bool valid = scope_names(scope, &wanted);
    size_t kept = 0;
    EACH (id, *types)
        if (!wanted || wanted[scope->trace->types.at[*id].name])
            types->at[kept++] = *id;
    types->count = kept;
    free(wanted);
    return valid;
}

/* Then a formula whose name differs only by case is not meant. */
static bool is_exact(const Trace *trace, const Formulas *formulas, const char *name)
{
    bool exact = false;
    EACH (formula, *formulas)
        exact |= text_is((*formula)->name, name);
    EACH (type, trace->types)
        exact |= type->kind == KIND_COUNTER && !type->on_request &&
                 text_is(trace_text(trace, type->name), name);
    return exact;
}

bool counters_choose(Scope *scope, const char *name, CounterChoice *choice)
{
    *choice = (CounterChoice){0};
    if (!formulas_parse(&choice->formulas, scope->trace, scope->request.derive, scope->error))
        return false;
    size_t kept = 0;
    bool exact = name && is_exact(scope->trace, &choice->formulas, name);
    EACH (formula, choice->formulas) {
        if (!name || (exact ? text_is : text_is_folded)((*formula)->name, name))
            choice->formulas.at[kept++] = *formula;
        else
            formula_free(*formula);
    }
    choice->formulas.count = kept;
    return (name && kept) ||
           (select_types(&choice->types, scope->trace, name, KIND_COUNTER, scope->error) &&
            (name || scope->request.by || drop_unwanted(scope, &choice->types)) &&
            derive_tracks(scope->trace, choice->types.at, choice->types.count, scope->work,
                          scope->error));
}

bool counters_make_formulas(Scope *scope, CounterChoice *choice)
{
    EACH (formula, choice->formulas) {
        TypeId type = formula_type(*formula, scope->trace, scope->work, scope->error);
        if (type == NO_TYPE)
            return false;
        *PUSH(choice->types) = type;
    }
    return true;
}

void counters_free_choice(CounterChoice *choice)
{
    formulas_free(&choice->formulas);
    free(choice->types.at);
}

HOT static void fetch_steps(Fetch *fetch, const Stream *stream, uint64_t item, size_t count,
                            Cell *cells)
{
    const Trace *trace = fetch->table->trace;
    const Track *track = stream->track;
    const Type *type = &trace->types.at[track->type];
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

static const RowKind STEPS = {fetch_steps, listing_time, listing_find, NULL};

static bool make_table(Scope *scope, Table *table)
{
    if (scope->request.by && strcmp(scope->request.by->text, "-") != 0)
        return counters_totals_table(scope, table);
    CounterChoice choice;
    bool made = counters_choose(scope, scope->request.type, &choice) &&
                counters_make_formulas(scope, &choice);
    TrackList tracks = scope_tracks(scope, &choice.types);
    EACH (track, tracks)
        listing_add_intervals(table, *track, scope->selection.window);
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    listing_add_extras(table, KIND_COUNTER);
    table->kind = &STEPS;
    table->merged = true;
    free((void *)tracks.at);
    counters_free_choice(&choice);
    return made;
}

static bool make_picture(Scope *scope, Table *table, Picture *picture)
{
    (void)table;
    CounterChoice choice;
    bool made = counters_choose(scope, scope->request.type, &choice) &&
                counters_make_formulas(scope, &choice) && drop_unwanted(scope, &choice.types);
    TrackList tracks = scope_tracks(scope, &choice.types);
    timeline_draw_curves(scope, &tracks, picture);
    free((void *)tracks.at);
    counters_free_choice(&choice);
    return made;
}

static bool has_counters(const Trace *trace)
{
    return trace_has_kind(trace, KIND_COUNTER);
}

const View COUNTERS_VIEW = {
    .name = "counters",
    .title = "Counters",
    .purpose = "counters and variables over time, or their totals",
    .kind = KIND_COUNTER,
    .abilities = VIEW_DETAILS | VIEW_LISTS_RECORDS,
    .keys = "- name state function rank",
    .groups = true,
    .has = has_counters,
    .table = make_table,
    .picture = make_picture,
};
