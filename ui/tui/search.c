#include "ui/tui/search.h"

#include "table/order.h"
#include "trace/symbol.h"
#include "ui/tui/job.h"
#include "ui/tui/move.h"
#include "ui/tui/refusals.h"
#include "ui/tui/state.h"

typedef struct {
    Pane *pane;
    bool backwards, found;
    Error *error;
} Search;

/* Whether the pattern fits an empty cell, or the name of any lane or else of any type. */
static bool fits_a_name(const Table *table, Text pattern, bool of_lanes)
{
    const Trace *trace = table->trace;
    size_t count = of_lanes ? trace->lanes.count : trace_type_count(trace);
    Error error = {0};
    Expression *condition =
        expression_matching(pattern, column_bit(0), false, &table->vocabulary, &error);
    uint8_t fits = !condition || count > table->count;
    for (uint32_t id = 0; id <= count && !fits; id++) {
        Cell cell = id == count ? NO_CELL
                    : of_lanes  ? cell_lane(trace, id)
                                : cell_name(trace, trace_type(trace, id)->name);
        expression_test(condition, (CellRows){&cell, 1, 1, 0}, &fits);
    }
    bool may_fit = fits || !expression_check(condition, &error);
    expression_free(condition);
    return may_fit;
}

/* Lanes and types are far fewer than records, so their columns are ruled out by their names. */
static ColumnSet searched_columns(const Pane *pane, Text pattern)
{
    const Table *table = pane->table;
    ColumnSet columns = 0;
    for (size_t i = 0; i < pane->layout.count; i++) {
        const Column *column = &table->columns[pane->layout.columns[i].index];
        bool of_lanes = column->role == HOLDS_LANE || column->role == HOLDS_PEER_LANE,
             is_ruled_out = table->merged && (of_lanes || column->role == HOLDS_TYPE) &&
                            !fits_a_name(table, pattern, of_lanes);
        if (column->unit == UNIT_TEXT && !is_ruled_out)
            columns |= column_bit(pane->layout.columns[i].index);
    }
    return columns;
}

static void search_table(Browser *browser, Search *search)
{
    Pane *pane = search->pane;
    Table *table = pane->table;
    if (!table)
        return;
    Text sought = text_of(browser->search);
    Expression *condition = expression_is_meant(sought, &table->vocabulary)
                                ? expression_condition(sought, &table->vocabulary, search->error)
                                : expression_matching(sought, searched_columns(pane, sought), false,
                                                      &table->vocabulary, search->error);
    pane_scroll(pane, pane->rows.height);
    uint64_t row = pane->row;
    search->found = condition && order_search(table, condition, search->backwards, &row);
    search->found = condition && expression_check(condition, search->error) && search->found &&
                    !work_stopped(table->work);
    expression_free(condition);
    pane->row = search->found ? row : pane->row;
    if (search->found && (pane->row < pane->top || pane->row >= pane->top + pane->rows.height))
        pane->top = pane->row - MIN(pane->row, pane->rows.height / 3);
    pane_scroll(pane, pane->rows.height);
    pane_fetch(pane, MAX(pane->rows.height, 1));
}

static void search_type(Browser *browser, Search *search, TypeKind kind, const char *type)
{
    Request request = request_lanes(&browser_pane(browser)->scope.request);
    request.type = type;
    pane_free(search->pane);
    search->pane->view = views_listing(kind);
    pane_build(search->pane, browser->session, &request, false);
    pane_follow(search->pane, browser->state.cursor);
    search_table(browser, search);
}

static bool goes_on(const Browser *browser, const Search *search)
{
    return !search->found && !search->error->kind && !work_stopped(&browser->session->work);
}

/* First the states that are drawn or listed, then those of the other types, and then the events. */
static void search_timeline(Browser *browser, Search *search)
{
    const Trace *trace = browser->session->trace;
    const char *drawn = browser_pane(browser)->scope.request.type;
    search_type(browser, search, KIND_STATE, drawn);
    if (drawn && goes_on(browser, search))
        search_type(browser, search, KIND_STATE, NULL);
    for (TypeId id = 0; id < trace->types.count && goes_on(browser, search); id++) {
        const Type *type = trace_type(trace, id);
        if (type->kind == KIND_STATE && type->used && type->only_by_name)
            search_type(browser, search, KIND_STATE, trace_text(trace, type->name).at);
    }
    if (!goes_on(browser, search))
        return;
    search_type(browser, search, KIND_EVENT, NULL);
    /* An expression for states need not be one for events. */
    *search->error = (Error){0};
}

static void search_pane(Browser *browser, void *search)
{
    (browser_on_timeline(browser) && !browser->in_lower ? search_timeline : search_table)(browser,
                                                                                          search);
}

/* The status line names what is drawn at the cursor, which need not be what was found. */
static void tell_unless_drawn(Browser *browser, const Row *row)
{
    const Trace *trace = browser->session->trace;
    BrowserCursor cursor = browser->state.cursor;
    const Band *band = pane_band(browser_pane(browser));
    const Track *drawn = band && band->slices && band->track
                             ? trace_track(trace, cursor.lane, band->track->type)
                             : NULL;
    size_t at = drawn ? track_at(drawn, cursor.time) : NO_ROW;
    Name name = cell_as_name(row_cell(row, "name")),
         type = cell_as_name(row_holding(row, HOLDS_TYPE));
    if (name && type && (at == NO_ROW || state_name(drawn, at) != name))
        browser_say(browser, "Found %s, of the type %s, on %s.",
                    symbol_shown(trace, name, row->arena).at, trace_text(trace, type).at,
                    lane_title(trace, cursor.lane, row->arena).at);
}

void search_from(Browser *browser, bool backwards, Error *error)
{
    Pane states = {.view = views_listing(KIND_STATE)}, *focus = browser_focus(browser);
    Search search = {view_can(focus->view, VIEW_TIMELINE) ? &states : focus, backwards, false,
                     error};
    bool finished = false;
    if (focus->view->report || (focus->table && !pane_shows_table(focus)))
        error_set(error, ERROR_USAGE, SEARCH_REFUSAL "%s",
                  !focus->view->report && view_can(focus->view, VIEW_TWO_FORMS)
                      ? " Press p for the table."
                      : "");
    else if (job_run(browser, browser_is_typing(browser) ? JOB_INTERRUPTIBLE : JOB_SHOWN,
                     "Searching", search_pane, &search))
        finished = true;
    else if (!search.found && !browser_is_typing(browser))
        browser_say(browser, "Stopped.");
    if (finished && !search.found && !error->kind)
        error_set(error, ERROR_USAGE, "Nothing matches '%s'.%s", browser->search,
                  refusals_seeks_rank(browser, browser->search) ? " " RANK_ADVICE : "");
    Row row;
    Target target;
    if (search.found && pane_row(&states, states.row, &states.text, &row)) {
        view_open(states.view, &row, &target);
        browser->state.cursor = (BrowserCursor){target.lane, target.time, -1};
        state_reveal_cursor(browser);
        tell_unless_drawn(browser, &row);
    } else if (search.found) {
        move_cursor_to_row(browser);
    }
    pane_free(&states);
}

void search_again(Browser *browser, int direction)
{
    Error error = {0};
    if (browser->search)
        search_from(browser, direction < 0, &error);
    if (!browser->search || error.kind)
        browser_complain(browser,
                         browser->search ? error.message : "Press / to say what to search for.");
}
