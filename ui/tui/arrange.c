/* Changing what a pane shows: its selection, order, grouping and folds. */
#include "base/list.h"
#include "table/merge.h"
#include "ui/tui/handlers.h"

void next_rank(Browser *browser, int direction)
{
    const Trace *trace = browser->session->trace;
    State *state = &browser->state;
    int64_t current = ranks_only(state->shared.rank), next = direction > 0 ? INT64_MAX : -1;
    if (state->suspended || current == NO_RANK)
        current = direction > 0 ? -1 : INT64_MAX;
    EACH (lane, trace->lanes)
        if (lane->rank != NO_RANK && !lane->dropped &&
            (direction > 0 ? lane->rank > current && lane->rank < next
                           : lane->rank < current && lane->rank > next))
            next = lane->rank;
    if (!trace->ranks) {
        complain(browser, "This trace has no ranks. Press r to choose lanes by name.");
        return;
    }
    state_remember(browser);
    state->suspended = false;
    state->shared.rank =
        next < 0 || next == INT64_MAX ? NULL : ranks_one((int32_t)next, &browser->lists);
}

void suspend(Browser *browser, int unused)
{
    (void)unused;
    const Request *shared = &browser->state.shared;
    browser->state.suspended =
        !browser->state.suspended &&
        (shared->rank || shared->lane || shared->match || shared->exclude || shared->where);
}

void clear_filters(Browser *browser, int unused)
{
    (void)unused;
    state_remember(browser);
    browser->state.shared = (Request){0};
    browser->state.suspended = false;
    *browser_own(browser) = (Request){.picture = browser_own(browser)->picture};
}

void undo(Browser *browser, int direction)
{
    States *from = direction < 0 ? &browser->undo : &browser->redo;
    if (from->count)
        state_step(browser, from, direction < 0 ? &browser->redo : &browser->undo);
    else
        say(browser, "There is nothing to %s.", direction < 0 ? "undo" : "redo");
}

void start_at_top(Browser *browser)
{
    Pane *pane = browser_pane(browser);
    pane->row = pane->top = 0;
    pane->followed = browser->state.cursor;
}

static void sort_by(Browser *browser, const Column *column, bool descending)
{
    state_remember(browser);
    browser_own(browser)->sort =
        column ? intern(browser, "%s%s", descending ? "-" : "", column->name) : NULL;
    start_at_top(browser);
}

/* Past either end the rows are in their own order again. Amounts begin with the largest. */
void next_sort(Browser *browser, int direction)
{
    const Pane *pane = browser_pane(browser);
    if (!pane_shows_table(pane) || pane->view->report)
        return;
    size_t count = pane->layout.count, place = 0;
    while (place < count && (int)pane->layout.columns[place].index != pane->table->sorting.column)
        place++;
    place = (place + (direction > 0 ? 1 : count)) % (count + 1);
    const Column *column =
        place < count ? &pane->table->columns[pane->layout.columns[place].index] : NULL;
    sort_by(browser, column, column && column->unit >= UNIT_COUNT && column->unit != UNIT_INSTANT);
}

void invert_sort(Browser *browser, int unused)
{
    (void)unused;
    const Pane *pane = browser_pane(browser);
    if (!pane_shows_table(pane) || pane->view->report)
        return;
    const Table *table = pane->table;
    size_t column = 0;
    while (column < table->width && table->columns[column].unit != UNIT_INSTANT)
        column++;
    if (table->sorting.column >= 0)
        sort_by(browser, &table->columns[table->sorting.column], !table->sorting.descending);
    else if (table->merged && column < table->width)
        sort_by(browser, &table->columns[column], true);
    else
        complain(browser, "Choose a column to sort by first, with < or >.");
}

void next_key(Browser *browser, int unused)
{
    (void)unused;
    Request *own = browser_own(browser);
    Text keys = text_of(browser_pane(browser)->view->keys), key = text_word(&keys);
    while (own->by && key.size && !text_is(key, own->by->text))
        key = text_word(&keys);
    key = text_word(&keys);
    /* A key that the trace has nothing for is passed over. */
    if (text_find(key, "rank") && !browser->session->trace->ranks)
        while (text_find(key, "rank"))
            key = text_word(&keys);
    state_remember(browser);
    own->by = list_of_words(intern(browser, "%.*s", WHOLE(key)), &browser->lists);
    own->sort = NULL;
    own->columns = NULL;
    start_at_top(browser);
}

void toggle_option(Browser *browser, int offset)
{
    Request *own = browser_own(browser);
    const char **slot = (const char **)((char *)own + offset);
    const Pane *pane = browser_pane(browser);
    if ((size_t)offset == offsetof(Request, picture) &&
        (!pane->table || !view_has_picture(pane->view, pane->table))) {
        complain(browser, "This pane has only one form.");
        return;
    }
    *slot = *slot ? NULL : "";
    if ((size_t)offset == offsetof(Request, bottom_up)) {
        own->root = NULL;
        own->fold = own->unfold = NULL;
    }
}

static bool tree_row(Browser *browser, Row *row)
{
    Pane *pane = browser_pane(browser);
    return pane->view->outline && !pane->request.by && pane_shows_table(pane) &&
           pane_row(pane, pane->row, &pane->text, row);
}

void fold(Browser *browser, int unused)
{
    (void)unused;
    const Pane *pane = browser_pane(browser);
    Request *own = browser_own(browser);
    Row row;
    RowId child;
    if (on_timeline(browser))
        timeline_fold(browser);
    if (!tree_row(browser, &row) ||
        !pane->view->outline->relative(pane->table, row.id, RELATIVE_FIRST_CHILD, &child))
        return;
    const char *key = pane->view->outline->key(pane->table, row.id, row.arena);
    bool by_depth = list_has(own->unfold, text_of(key)) ||
                    (pane_is_folded(pane, &row) && !list_has(own->fold, text_of(key)));
    const TextList **list = by_depth ? &own->unfold : &own->fold;
    *list = list_toggled(*list, key, &browser->lists);
}

typedef struct {
    Relative which;
    RowId id;
    bool found;
} Kin;

/* Hidden rows are passed over, and there may be millions. */
static void find_kin(Browser *browser, void *context)
{
    Kin *kin = context;
    const Pane *pane = browser_pane(browser);
    const Table *table = pane->table;
    do
        kin->found = pane->view->outline->relative(table, kin->id, kin->which, &kin->id);
    while (kin->found && !work_stopped(table->work) &&
           !mask_has(&table->streams.at[row_stream(kin->id)].mask, row_position(kin->id)));
}

void relative(Browser *browser, int which)
{
    Pane *pane = browser_pane(browser);
    Row row;
    if (!tree_row(browser, &row))
        return;
    if (pane->table->sorting.column >= 0) {
        complain(
            browser,
            "The rows are sorted, so they form no tree. Press Enter to see the call in its place.");
        return;
    }
    if (which == RELATIVE_LONGEST_CHILD && pane_is_folded(pane, &row)) {
        fold(browser, 0);
        if (!refresh_panes(browser, false) || !tree_row(browser, &row))
            return;
    }
    Kin kin = {(Relative)which, row.id, false};
    bool finished = job_run(browser, JOB_SHOWN, "Searching", find_kin, &kin);
    if (!finished || !kin.found) {
        say(browser, finished ? "There is no such call." : "Stopped.");
        return;
    }
    pane->row = merge_ordinal(pane->table, kin.id);
    move_cursor_to_row(browser);
}

void hide_name(Browser *browser, int unused)
{
    (void)unused;
    Row row;
    if (!tree_row(browser, &row))
        return;
    ColumnSet indented = table_flagged(row.table, COLUMN_INDENTED);
    Name name = indented ? cell_as_name(row.cells[__builtin_ctzll(indented)]) : NO_NAME;
    if (!name)
        return;
    Text text = trace_text(browser->session->trace, name);
    const char *hidden = list_text(browser_own(browser)->elide);
    Buffer names = {0};
    if (hidden)
        buffer_format(&names, "%s,", hidden);
    list_add_spelled(&names, text, ',');
    state_remember(browser);
    browser_own(browser)->elide = list_of_names(buffer_terminated(&names), &browser->lists);
    buffer_free(&names);
    say(browser, "Calls of %s are hidden; u brings them back.", text.at);
}

void toggle_mouse(Browser *browser, int unused)
{
    (void)unused;
    screen_use_mouse(browser->screen, browser->mouse = !browser->mouse);
    say(browser, "The mouse is %s.", browser->mouse ? "on" : "off");
}

void redraw(Browser *browser, int unused)
{
    (void)unused;
    screen_redraw(browser->screen);
}
