#include "ui/tui/search.h"

#include "table/order.h"
#include "ui/tui/job.h"
#include "ui/tui/move.h"
#include "ui/tui/state.h"

typedef struct {
    Pane *pane;
    bool backwards, found;
    Error *error;
} Search;

static void search_pane(Browser *browser, void *context)
{
    Search *search = context;
    Pane *pane = search->pane;
    if (browser_on_timeline(browser) && !browser->in_lower) {
        const Request *timeline = &browser_pane(browser)->scope.request;
        Request request = request_lanes(timeline);
        request.type = timeline->type;
        pane_build(pane, browser->session, &request, false);
        pane_follow(pane, browser->state.cursor);
    }
    Table *table = pane->table;
    if (!table)
        return;
    ColumnSet columns = 0;
    for (size_t i = 0; i < pane->layout.count; i++)
        columns |= table->columns[pane->layout.columns[i].index].unit == UNIT_TEXT
                       ? column_bit(pane->layout.columns[i].index)
                       : 0;
    Text sought = text_of(browser->search);
    Expression *condition =
        expression_is_meant(sought, &table->vocabulary)
            ? expression_condition(sought, &table->vocabulary, search->error)
            : expression_matching(sought, columns, false, &table->vocabulary, search->error);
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

/* On the timeline it is the states that are searched. */
void search_from(Browser *browser, bool backwards, Error *error)
{
    Pane states = {.view = views_listing(KIND_STATE)}, *focus = browser_focus(browser);
    Search search = {view_can(focus->view, VIEW_TIMELINE) ? &states : focus, backwards, false,
                     error};
    bool finished = false;
    if (focus->view->report || (focus->table && !pane_shows_table(focus)))
        error_set(error, ERROR_USAGE, "Search works in tables and on the timeline.");
    else if (job_run(browser, browser_is_typing(browser) ? JOB_INTERRUPTIBLE : JOB_SHOWN,
                     "Searching", search_pane, &search))
        finished = true;
    else if (!search.found && !browser_is_typing(browser))
        browser_say(browser, "Stopped.");
    if (finished && !search.found && !error->kind)
        error_set(error, ERROR_USAGE, "Nothing matches '%s'.", browser->search);
    Row row;
    Target target;
    if (search.found && pane_row(&states, states.row, &states.text, &row)) {
        view_open(states.view, &row, &target);
        browser->state.cursor = (BrowserCursor){target.lane, target.time, -1};
        state_reveal_cursor(browser);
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
