#include "ui/tui/zoom.h"

#include "ui/tui/chart.h"
#include "ui/tui/inspect.h"
#include "ui/tui/iteration.h"
#include "ui/tui/state.h"

static Time anchor(const Browser *browser, Window window)
{
    BrowserCursor cursor = browser->state.cursor;
    return cursor.lane != NO_LANE && cursor.time >= window.from && cursor.time <= window.to
               ? cursor.time
               : window_part(window, 1, 2);
}

/* The cursor keeps its place on the screen. */
void zoom_by(Browser *browser, int direction)
{
    if (browser_view(browser)->zoom) {
        chart_zoom(browser, direction);
        return;
    }
    Window window = state_window(browser), whole = browser->kept.time;
    Time time = anchor(browser, window), before = time - window.from, after = window.to - time;
    if (iteration_zoom(browser, direction) ||
        (direction < 0 && !period_is_given(state_time(browser))))
        return;
    state_remember(browser);
    if (direction > 0)
        state_set_window(browser, time - before / 2, time + (after + 1) / 2);
    else if (before + after > (whole.to - whole.from) / 2)
        state_set_window(browser, whole.from, whole.to);
    else
        state_set_window(browser, time - 2 * before, time + 2 * MAX(after, 1));
}

void zoom_pan(Browser *browser, int direction)
{
    Window window = state_window(browser);
    if (!period_is_given(state_time(browser)))
        return;
    state_remember(browser);
    Time time = anchor(browser, window);
    state_shift_window(browser, direction * MAX((window.to - window.from) / 4, 1));
    browser->state.cursor.time = time + state_window(browser).from - window.from;
}

static bool row_extent(Browser *browser, Window *extent)
{
    const Pane *pane = browser_focus(browser);
    Arena arena = {0};
    Row row;
    Target target = {0};
    if (pane_row(pane, pane->row, &arena, &row))
        view_open(pane->view, &row, &target);
    arena_free(&arena);
    *extent = (Window){target.time, target.end, false};
    return target.has_time;
}

void zoom_fit(Browser *browser, int unused)
{
    (void)unused;
    Time time = browser->state.cursor.time;
    Window extent = {MIN(browser->mark, time), MAX(browser->mark, time), false};
    if (!browser->marked && view_can(browser_focus(browser)->view, VIEW_TIMELINE))
        extent = inspect_extent(browser);
    else if (!browser->marked && !row_extent(browser, &extent))
        extent.to = extent.from;
    if (extent.to <= extent.from) {
        browser_complain(browser, "What is under the cursor has no length.");
        return;
    }
    /* A marked range is taken exactly, since it may be meant for cutting. */
    Time margin = browser->marked ? 0 : (extent.to - extent.from) / 10;
    state_remember(browser);
    state_set_window(browser, extent.from - margin, extent.to + margin);
    browser->marked = false;
}

void zoom_whole(Browser *browser, int unused)
{
    (void)unused;
    if (browser_view(browser)->zoom && browser_own(browser)->durations) {
        chart_zoom(browser, 0);
        return;
    }
    if (period_is_given(state_time(browser)))
        state_remember(browser);
    browser->state.shared.time = (Period){0};
    browser->state.whole_run = true;
}
