#include "ui/tui/inspect.h"

#include "analysis/counters.h"
#include "analysis/waits.h"
#include "trace/symbol.h"
#include "views/timeline/cells.h"
#include "views/timeline/tint.h"

const Track *inspect_state(Browser *browser, size_t *row)
{
    const Band *band = pane_band(browser_pane(browser));
    const Track *track = band && band->kind != BAND_EMPTY ? band->track : NULL;
    *row = track ? track_at(track, browser->state.cursor.time) : NO_ROW;
    while (*row != NO_ROW && band->depth >= 0 && state_depth(track, *row) != (size_t)band->depth)
        *row = state_parent(track, *row);
    return track;
}

Window inspect_extent(Browser *browser)
{
    size_t row;
    const Track *track = inspect_state(browser, &row);
    if (row != NO_ROW)
        return (Window){state_start(track, row), state_end(track, row), false};
    Window gap = browser->kept.time;
    if (track)
        track_gap_at(track, browser->state.cursor.time, &gap.from, &gap.to);
    return gap;
}

bool inspect_cell(Pane *pane, Arena *arena, Inspection *inspection)
{
    *inspection = (Inspection){0};
    if (pane->view->inspect && pane_band(pane) && !pane_shows_table(pane) &&
        (pane->view->groups || !pane->request.by))
        pane->view->inspect(&(Row){&pane->scope, pane->table, 0, NULL, arena}, &pane->picture,
                            pane->band, pane->column, inspection);
    return inspection->text.size;
}

/* Only if the waits have been worked out already. */
static void describe_wait(const Trace *trace, BrowserCursor cursor, Window extent, Arena *arena,
                          Buffer *text)
{
    const Waits *waits = trace->cache->waits;
    const WaitList *list = waits ? &waits->of_lane[cursor.lane] : NULL;
    size_t index = list ? waits_after(list, extent.from) : 0;
    if (list && index < list->count && list->at[index].from == extent.from)
        buffer_format(text, ", waited %s for %s",
                      units_time(list->at[index].until - extent.from, trace->decimals).text,
                      list->at[index].cause == NO_LANE
                          ? "ranks that come later"
                          : lane_title(trace, list->at[index].cause, arena).at);
}

static void describe_timeline(Browser *browser, Arena *arena, Buffer *text)
{
    const Trace *trace = browser->session->trace;
    const Pane *pane = browser_pane(browser);
    BrowserCursor cursor = browser->state.cursor;
    Window window = pane->scope.selection.window, extent = inspect_extent(browser);
    size_t row;
    const Track *track = inspect_state(browser, &row);
    buffer_format(text, "◆ %s at %s", lane_title(trace, cursor.lane, arena).at,
                  units_instant(cursor.time, trace->decimals, (window.to - window.from) / 1000,
                                MAX(-window.from, window.to))
                      .text);
    const Type *type = track ? trace_type(trace, track->type) : NULL;
    if (type && type->kind == KIND_COUNTER) {
        buffer_format(text, ": %s ", trace_text(trace, type->name).at);
        cell_add_readable(text, row == NO_ROW ? NO_CELL : counter_value(type, track, row),
                          type->dimension == DIMENSION_SIZE ? UNIT_BYTES : UNIT_COUNT, trace);
    } else if (type) {
        Name name = row == NO_ROW ? type->gap : state_name(track, row);
        buffer_format(text, ": %s for %s", name ? symbol_shown(trace, name, arena).at : "no state",
                      units_time(extent.to - extent.from, trace->decimals).text);
        if (row != NO_ROW && cells_never_returns(trace, track, row))
            buffer_string(text, ", and never returns");
        tint_describe(&pane->picture, pane_band(pane), cursor.time, text);
        describe_wait(trace, cursor, extent, arena, text);
    }
    uint64_t messages = browser->messages.table ? browser->messages.table->count : 0;
    if (messages)
        buffer_format(text, "; %s message%s ▸◂ (o)", units_count(messages).text,
                      messages == 1 ? "" : "s");
}

void inspect_describe(Browser *browser, Buffer *text)
{
    Pane *pane = browser_pane(browser);
    Arena arena = {0};
    Inspection inspection;
    if (browser_on_timeline(browser) && pane_band(pane) && !pane->error.kind)
        describe_timeline(browser, &arena, text);
    else if (inspect_cell(pane, &arena, &inspection))
        buffer_add(text, inspection.text);
    else if (!pane->view->report)
        buffer_format(text, "%s: %s", pane->view->title, pane->view->purpose);
    arena_free(&arena);
}
