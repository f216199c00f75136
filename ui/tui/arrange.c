#include "ui/tui/arrange.h"

#include "ui/tui/shown_run.h"
#include "ui/tui/state.h"

void arrange_next_rank(Browser *browser, int direction)
{
    const Trace *trace = browser->session->trace;
    BrowserState *state = &browser->state;
    int64_t current = ranks_only(state->shared.rank), next = direction > 0 ? INT64_MAX : -1;
    if (state->suspended || current == NO_RANK)
        current = direction > 0 ? -1 : INT64_MAX;
    EACH (lane, trace->lanes)
        if (lane->rank != NO_RANK && !lane->dropped &&
            (direction > 0 ? lane->rank > current && lane->rank < next
                           : lane->rank < current && lane->rank > next))
            next = lane->rank;
    if (!trace->ranks) {
        browser_complain(browser, "This trace has no ranks. Press r to choose lanes by name.");
        return;
    }
    state_remember(browser);
    state->suspended = false;
    state->shared.rank =
        next < 0 || next == INT64_MAX ? NULL : ranks_one((int32_t)next, &browser->arena);
}

void arrange_next_run(Browser *browser, int direction)
{
    size_t count = browser->session->runs.count;
    state_remember(browser);
    shown_run_choose(browser, (browser->state.run + (direction > 0 ? 1 : count - 1)) % count);
    Buffer run = {0};
    shown_run_describe(browser, &run);
    browser_say(browser, "The %spanes show %s",
                view_can(browser_view(browser), VIEW_COMPARES_RUNS) ? "other " : "",
                buffer_terminated(&run));
    buffer_free(&run);
}

void arrange_suspend(Browser *browser, int unused)
{
    (void)unused;
    const Request *shared = &browser->state.shared;
    browser->state.suspended =
        !browser->state.suspended &&
        (shared->rank || shared->lane || shared->match || shared->exclude || shared->where);
}

void arrange_reset(Browser *browser, int unused)
{
    (void)unused;
    state_remember(browser);
    browser->state.shared = (Request){0};
    browser->state.suspended = false;
    *browser_own(browser) = (Request){.picture = browser_own(browser)->picture};
}

void arrange_undo(Browser *browser, int direction)
{
    BrowserStates *from = direction < 0 ? &browser->undo : &browser->redo;
    if (from->count)
        state_step(browser, from, direction < 0 ? &browser->redo : &browser->undo);
    else
        browser_say(browser, "There is nothing to %s.", direction < 0 ? "undo" : "redo");
}

/* After the order has changed. */
static void start_at_top(Browser *browser)
{
    Pane *pane = browser_pane(browser);
    pane->row = pane->top = 0;
    pane->followed = browser->state.cursor;
}

static void sort_by(Browser *browser, const Column *column, bool descending)
{
    state_remember(browser);
    browser_own(browser)->sort =
        column ? browser_intern(browser, "%s%s", descending ? "-" : "", column->name) : NULL;
    start_at_top(browser);
}

/* Past either end the rows are in their own order again. Amounts begin with the largest. */
void arrange_next_sort(Browser *browser, int direction)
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

void arrange_invert(Browser *browser, int unused)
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
        browser_complain(browser, "Choose a column to sort by first, with < or >.");
}

/* A key that the trace has nothing for is passed over. */
static bool is_offered(const Trace *trace, Text key)
{
    if (text_is(key, "sample"))
        return trace_type_from(trace, ORIGIN_SAMPLED_STACKS) != NO_TYPE;
    return !text_find(key, "rank") || trace->ranks > 1;
}

static void tell_keys(Browser *browser, const TextList *chosen)
{
    Buffer line = {0};
    for (Text keys = text_of(browser_view(browser)->keys); keys.size;) {
        Text key = text_word(&keys);
        bool current = chosen ? text_is(key, chosen->text) : !line.count;
        if (current || is_offered(browser->session->trace, key))
            buffer_format(&line, current ? "  [%.*s]" : "  %.*s",
                          WHOLE(text_is(key, "-") ? TEXT("nothing") : key));
    }
    browser_say(browser, "b goes by:%s", buffer_terminated(&line));
    buffer_free(&line);
}

void arrange_next_key(Browser *browser, int unused)
{
    (void)unused;
    Request *own = browser_own(browser);
    Text keys = text_of(browser_pane(browser)->view->keys), key = text_word(&keys);
    while (own->by && key.size && !text_is(key, own->by->text))
        key = text_word(&keys);
    do
        key = text_word(&keys);
    while (!is_offered(browser->session->trace, key));
    state_remember(browser);
    own->by = list_of_words(browser_intern(browser, "%.*s", WHOLE(key)), &browser->arena);
    own->sort = NULL;
    own->columns = NULL;
    start_at_top(browser);
    tell_keys(browser, own->by);
}

void arrange_toggle(Browser *browser, int offset)
{
    Request *own = browser_own(browser);
    const char **slot = (const char **)((char *)own + offset);
    const Pane *pane = browser_pane(browser);
    if ((size_t)offset == offsetof(Request, picture) &&
        (!pane->table || !view_has_picture(pane->view, pane->table))) {
        browser_complain(browser, "This pane has only one form.");
        return;
    }
    *slot = *slot ? NULL : "";
    if ((size_t)offset == offsetof(Request, bottom_up)) {
        own->root = NULL;
        own->fold = own->unfold = NULL;
    }
}

void arrange_at_cursor(Browser *browser, int unused)
{
    (void)unused;
    browser->state.where_at_cursor = !browser->state.where_at_cursor;
}
