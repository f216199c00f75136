#include "ui/tui/tree.h"

#include "table/merge.h"
#include "trace/symbol.h"
#include "ui/tui/job.h"
#include "ui/tui/move.h"
#include "ui/tui/refresh.h"
#include "ui/tui/state.h"
#include "ui/tui/timeline.h"

static bool tree_row(Browser *browser, Row *row)
{
    Pane *pane = browser_pane(browser);
    return pane->view->outline && !pane->request.by && pane_shows_table(pane) &&
           pane_row(pane, pane->row, &pane->text, row);
}

void tree_fold(Browser *browser, int unused)
{
    (void)unused;
    const Pane *pane = browser_pane(browser);
    Request *own = browser_own(browser);
    Row row;
    RowId child;
    if (browser_on_timeline(browser))
        timeline_fold(browser);
    if (!tree_row(browser, &row) ||
        !pane->view->outline->relative(pane->table, row.id, RELATIVE_FIRST_CHILD, &child))
        return;
    const char *key = pane->view->outline->key(pane->table, row.id, row.arena);
    bool by_depth = list_has(own->unfold, text_of(key)) ||
                    (pane_is_folded(pane, &row) && !list_has(own->fold, text_of(key)));
    const TextList **list = by_depth ? &own->unfold : &own->fold;
    *list = list_toggled(*list, key, &browser->arena);
}

typedef struct {
    Relative which;
    RowId id;
    bool found;
} RelativeSearch;

/* Hidden rows are passed over, and there may be millions. */
static void find_relative(Browser *browser, void *context)
{
    RelativeSearch *search = context;
    const Pane *pane = browser_pane(browser);
    const Table *table = pane->table;
    do
        search->found =
            pane->view->outline->relative(table, search->id, search->which, &search->id);
    while (
        search->found && !work_stopped(table->work) &&
        !mask_has(&table->partitions.at[row_partition(search->id)].mask, row_position(search->id)));
}

void tree_go_to(Browser *browser, int which)
{
    Pane *pane = browser_pane(browser);
    Row row;
    if (!tree_row(browser, &row))
        return;
    if (pane->table->sorting.column >= 0) {
        browser_complain(
            browser,
            "The rows are sorted, so they form no tree. Press Enter to see the call in its place.");
        return;
    }
    if (which == RELATIVE_LONGEST_CHILD && pane_is_folded(pane, &row)) {
        tree_fold(browser, 0);
        if (!refresh_panes(browser, false) || !tree_row(browser, &row))
            return;
    }
    RelativeSearch search = {(Relative)which, row.id, false};
    bool finished = job_run(browser, JOB_SHOWN, "Searching", find_relative, &search);
    if (!finished || !search.found) {
        browser_say(browser, finished ? "There is no such call." : "Stopped.");
        return;
    }
    pane->row = merge_ordinal(pane->table, search.id);
    move_cursor_to_row(browser);
}

void tree_hide(Browser *browser, int unused)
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
    browser_own(browser)->elide = list_of_names(buffer_terminated(&names), &browser->arena);
    buffer_free(&names);
    browser_say(browser, "Calls of %s are hidden; u brings them back.",
                symbol_label(browser->session->trace, name).at);
}
