#include "ui/tui/move.h"

#include "ui/tui/chart.h"
#include "ui/tui/refresh.h"
#include "ui/tui/report_pane.h"
#include "ui/tui/state.h"
#include "ui/tui/timeline.h"

static uint64_t moved(uint64_t place, uint64_t count, size_t page, int how)
{
    uint64_t distance = abs(how) == MOVE_STEP  ? 1
                        : abs(how) == MOVE_END ? count
                                               : MAX(abs(how) == MOVE_PAGE ? page : page / 2, 1);
    return how < 0 ? place - MIN(place, distance) : MIN(place + distance, count - MIN(count, 1));
}

void move_cursor_to_row(Browser *browser)
{
    Pane *pane = browser_pane(browser);
    Arena arena = {0};
    Row row;
    Target target = {0};
    pane->followed = browser->state.cursor;
    if (browser->in_lower || !refresh_panes(browser, false) ||
        !pane_row(pane, pane->row, &arena, &row) || !pane->table->kind->find)
        return;
    view_open(pane->view, &row, &target);
    if (target.has_lane && target.has_time)
        pane->followed = browser->state.cursor = (BrowserCursor){target.lane, target.time, -1};
    arena_free(&arena);
}

void move_band(Pane *pane, size_t band)
{
    size_t shown = MAX(pane->picture.bands.count, 1);
    pane->band = band;
    pane->band_moved = true;
    pane->scroll = CLAMP(pane->scroll, band + 1 - MIN(band + 1, shown), band);
}

static void move_in_report(Browser *browser, Pane *pane, int how)
{
    Page page = report_pane_page(browser);
    size_t rows = abs(how) == MOVE_STEP  ? 1
                  : abs(how) == MOVE_END ? page.rows
                                         : pane->rows.height / (abs(how) == MOVE_PAGE ? 1 : 2);
    pane->row = page_step(&page, pane->row, how > 0, rows);
    page_free(&page);
}

static void move_across_report(Browser *browser, Pane *pane, int how)
{
    Page page = report_pane_page(browser);
    pane->row = page_beside(&page, pane->row, how > 0);
    page_free(&page);
}

void move_down(Browser *browser, int how)
{
    Pane *pane = browser_focus(browser);
    if (pane_steers_picture(pane)) {
        move_band(pane, moved(pane->band, pane->picture.all_bands, pane->picture.bands.count, how));
    } else if (pane->table && pane->view->report) {
        move_in_report(browser, pane, how);
    } else if (pane->table) {
        if (abs(how) != MOVE_STEP)
            pane->top = moved(pane->top, pane->table->count, pane->rows.height, how);
        pane->row = moved(pane->row, pane->table->count, pane->rows.height, how);
        move_cursor_to_row(browser);
    }
}

void move_right(Browser *browser, int how)
{
    Pane *pane = browser_focus(browser);
    if (view_can(pane->view, VIEW_TIMELINE))
        timeline_step(browser, how);
    else if (pane_steers_picture(pane))
        chart_step(browser, how > 0 ? 1 : -1);
    else if (pane->table && pane->view->report)
        move_across_report(browser, pane, how);
    else
        pane->first_column = moved(pane->first_column, pane->layout.count, 1, how);
}

void move_back(Browser *browser, int quits)
{
    if (browser->marked && !quits)
        browser->marked = false;
    else if (browser->in_lower && !quits)
        browser->in_lower = false;
    else if (browser->back.count)
        state_step(browser, &browser->back, NULL);
    else
        browser->quit = quits;
}

void move_quit(Browser *browser, int unused)
{
    (void)unused;
    browser->quit = true;
}
