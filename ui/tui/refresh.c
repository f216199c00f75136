/* Makes the panes match the state, doing only what has changed. */
#include "analysis/useful.h"
#include "export/paint.h"
#include "ui/tui/browser.h"

enum { MOST_STRIP_LANES = 64, LEAST_ROWS_FOR_SECOND = 16, MOST_MARKED_MESSAGES = 64 };

/* The first that totals a window is the one for a marked range. */
static const View *view_for_range(void)
{
    size_t choice = 0;
    while (views_lower(choice) && views_lower(choice)->lower.span != SPAN_WINDOW)
        choice++;
    return views_lower(choice);
}

const View *second_view(const Browser *browser)
{
    const View *view = browser->marked ? view_for_range() : views_lower(browser->second_choice);
    return view && (!view->has || view->has(browser->session->trace)) ? view : NULL;
}

static void plan_timeline(Browser *browser, Plan *plan, size_t height)
{
    const Picture *picture = &browser_pane(browser)->picture;
    size_t second =
        second_view(browser) && height >= LEAST_ROWS_FOR_SECOND ? CLAMP(height / 4, 5, 14) : 0;
    plan->strip_rows = height >= 10;
    plan->legend.height = height >= 30 ? 3 : height >= 8 ? 2 : 0;
    plan->picture = (Area){HEADER_ROWS + plan->strip_rows,
                           height - plan->strip_rows - plan->legend.height - second};
    /* The room that few lanes leave goes to the pane below. */
    size_t used = MIN(paint_band_row(picture, picture->bands.count) + 1, plan->picture.height);
    plan->legend.y = plan->picture.y + used;
    if (second)
        plan->second =
            (Area){plan->legend.y + plan->legend.height, second + plan->picture.height - used};
}

Plan plan_of(Browser *browser)
{
    const Pane *pane = browser_pane(browser);
    Look look = browser->look;
    size_t height = look.height - MIN(look.height, HEADER_ROWS + FOOTER_ROWS);
    Plan plan = {0};
    if (on_timeline(browser)) {
        plan_timeline(browser, &plan, height);
        return plan;
    }
    if (pane_shows_table(pane)) {
        plan.note_rows = MIN(note_rows(pane, look.width), height / 4);
        plan.table = (Area){HEADER_ROWS, height - plan.note_rows};
    }
    if (!pane_shows_picture(pane))
        return plan;
    if (pane_shows_table(pane))
        plan.table.height = MIN(MAX(pane->table->count, 1) + 1, plan.table.height / 2);
    size_t above = plan.table.height ? plan.table.height + plan.note_rows + 1 : 0;
    plan.legend.height = height - above >= 8 ? 2 : 0;
    plan.picture = (Area){HEADER_ROWS + above, height - above - plan.legend.height};
    plan.legend.y =
        plan.picture.y +
        MIN(paint_band_row(&pane->picture, pane->picture.bands.count) + 1, plan.picture.height);
    return plan;
}

static size_t less_heading(Area area, size_t rows)
{
    return area.height - MIN(area.height, rows);
}

static bool same_cursor(Cursor a, Cursor b)
{
    return a.lane == b.lane && a.time == b.time;
}

const Track *cursor_state(Browser *browser, size_t *row)
{
    const Band *band = pane_band(browser_pane(browser));
    const Track *track = band && band->kind != BAND_EMPTY ? band->track : NULL;
    *row = track ? track_at(track, browser->state.cursor.time) : NO_ROW;
    while (*row != NO_ROW && band->depth >= 0 && state_depth(track, *row) != (size_t)band->depth)
        *row = state_parent(track, *row);
    return track;
}

Window cursor_extent(Browser *browser)
{
    size_t row;
    const Track *track = cursor_state(browser, &row);
    if (row != NO_ROW)
        return (Window){state_start(track, row), state_end(track, row), false};
    Window gap = browser->kept.time;
    size_t next = track ? series_find(&track->rows, browser->state.cursor.time + 1) : 0;
    if (track && next < track->rows.count)
        gap.to = state_start(track, next);
    for (row = next ? next - 1 : NO_ROW;
         row != NO_ROW && state_end(track, row) <= browser->state.cursor.time;
         row = state_parent(track, row))
        gap.from = state_end(track, row);
    return gap;
}

static Period period_at_cursor(Browser *browser, LowerSpan span)
{
    const Trace *trace = browser->session->trace;
    Time time = browser->state.cursor.time;
    if (span == SPAN_WINDOW)
        return browser->marked ? state_marked(browser) : browser_pane(browser)->scope.request.time;
    if (span != SPAN_STATE)
        return period_of_ticks(trace, time, time + (span == SPAN_TICK));
    Window extent = cursor_extent(browser);
    return period_of_ticks(trace, extent.from, extent.to);
}

static Request request_at_cursor(Browser *browser, const View *view)
{
    const Request *timeline = &browser_pane(browser)->scope.request;
    Request request = view->lower.all_lanes || browser->marked
                          ? request_lanes(timeline)
                          : (Request){.one_lane = true, .lane_id = browser->state.cursor.lane};
    request.type = view->lower.span == SPAN_WINDOW ? timeline->type : NULL;
    request.time = period_at_cursor(browser, view->lower.span);
    request_confine(&request, &browser->session->kept);
    return request;
}

/* With `working` false, each of these only says whether there is something to do. */

static bool update_rows(Pane *pane, size_t height, bool working)
{
    pane_scroll(pane, height);
    bool stale = !pane_has_rows(pane, height);
    if (stale && working)
        pane_fetch(pane, height);
    return stale;
}

static bool update_request(Browser *browser, Pane *pane, const Request *request, bool working)
{
    bool stale = !pane->built || !request_equal(request, &pane->request);
    if (stale && working)
        pane_build(pane, browser->session, request,
                   view_can(pane->view, VIEW_QUICK_FIRST) && !browser->small);
    return stale;
}

static bool update_follower(Browser *browser, Pane *pane, const View *view, size_t height,
                            bool working)
{
    if (!view || browser->state.cursor.lane == NO_LANE || pane->view != view)
        pane_free(pane);
    pane->view = view;
    if (!view || browser->state.cursor.lane == NO_LANE)
        return false;
    Request request = request_at_cursor(browser, view);
    bool stale = update_request(browser, pane, &request, working);
    if (stale && working) {
        pane_hide_lane(pane);
        pane->top = 0;
        pane->row = view->lower.starts_at_end ? UINT64_MAX : 0;
    }
    return (stale && !working) || update_rows(pane, height, working);
}

static bool update_overview(Browser *browser, const Pane *pane, bool working)
{
    Overview *overview = &browser->overview;
    size_t columns = pane->picture.columns;
    Request lanes = request_lanes(&pane->request);
    if (overview->shares.count == columns && request_equal(&overview->lanes, &lanes))
        return false;
    if (!working)
        return true;
    Useful useful;
    Work *work = pane->scope.work;
    overview->shares.count = 0;
    RESERVE(overview->shares, columns);
    overview->known =
        useful_find(&useful, pane->scope.trace, &pane->scope.selection, work, &(Error){0});
    if (overview->known)
        useful_over_time(&useful, browser->kept.time, columns, MOST_STRIP_LANES, work,
                         overview->shares.at);
    useful_free(&useful);
    overview->shares.count = work_stopped(work) ? 0 : columns;
    overview->lanes = lanes;
    return true;
}

/* Puts the band on the cursor's lane, and returns false if that is not in the picture. */
static bool find_band(Pane *pane, Cursor cursor)
{
    const Band *current = pane_band(pane), *bands = pane->picture.bands.at;
    const Lane *lanes = pane->scope.trace->lanes.at;
    if (current && current->lane == cursor.lane)
        return true;
    for (size_t i = 0; cursor.lane != NO_LANE && i < pane->picture.bands.count; i++) {
        uint32_t position = lanes[cursor.lane].position;
        bool in_group = pane->request.by && bands[i].count &&
                        lanes[bands[i].first_lane].position <= position &&
                        position <= lanes[bands[i].last_lane].position;
        if (bands[i].lane == cursor.lane || in_group) {
            pane->band = pane->picture.scroll + i;
            return true;
        }
    }
    return false;
}

static void settle_cursor(Browser *browser, Pane *pane)
{
    Cursor *cursor = &browser->state.cursor;
    const Picture *picture = &pane->picture;
    Window window = pane->scope.selection.window;
    if (!pane->band_moved)
        find_band(pane, *cursor);
    pane->band =
        CLAMP(pane->band, picture->scroll, picture->scroll + MAX(picture->bands.count, 1) - 1);
    while (cursor->lane == NO_LANE && pane->band + 1 < picture->scroll + picture->bands.count &&
           !pane_band(pane)->track)
        pane->band++;
    const Band *band = pane_band(pane);
    if (cursor->time < window.from || cursor->time >= window_limit(window) ||
        (cursor->lane == NO_LANE && cursor->time == window.from))
        cursor->time = window_part(window, 1, 2);
    *cursor = (Cursor){band ? band->lane : NO_LANE, cursor->time, band ? band->depth : -1};
    pane->column = window_part_at(window, cursor->time, MAX(picture->columns, 1));
    pane->band_moved = false;
}

static bool update_picture(Browser *browser, Pane *pane, size_t height, bool working)
{
    Look look = browser->look;
    LaneId focus = on_timeline(browser) && !pane->band_moved ? browser->state.cursor.lane : NO_LANE;
    bool stale = !pane->pictured || pane->asked_width != look.width ||
                 pane->asked_height != height || pane->scroll != pane->picture.scroll ||
                 (focus != NO_LANE && !find_band(pane, browser->state.cursor));
    if (stale && working)
        pane_draw_picture(pane, look, height, focus);
    return stale;
}

static bool update_timeline(Browser *browser, Pane *pane, bool working)
{
    settle_cursor(browser, pane);
    const View *messages = views_listing(KIND_MESSAGE);
    if (browser->marked || !messages->has(browser->session->trace))
        messages = NULL;
    Plan plan = plan_of(browser);
    browser->in_second &= plan.second.height > 0;
    bool stale = !pane->error.kind && update_overview(browser, pane, working);
    stale |=
        update_follower(browser, &browser->second, plan.second.height ? second_view(browser) : NULL,
                        less_heading(plan.second, 2), working);
    return update_follower(browser, &browser->messages, messages, MOST_MARKED_MESSAGES, working) ||
           stale;
}

static bool update(Browser *browser, bool working)
{
    Pane *pane = browser_pane(browser);
    Request request = state_request(browser, browser->state.view);
    if (update_request(browser, pane, &request, working) && (!working || !pane->built))
        return true;
    Plan plan = plan_of(browser);
    if (!same_cursor(pane->followed, browser->state.cursor) && !working && !on_timeline(browser))
        return true;
    pane->rows.height = less_heading(plan.table, 1);
    if (!same_cursor(pane->followed, browser->state.cursor))
        pane_follow(pane, browser->state.cursor);
    if (update_rows(pane, pane->rows.height, working) && !working)
        return true;
    if (pane_shows_picture(pane) &&
        update_picture(browser, pane, less_heading(plan.picture, 1), working) &&
        (!working || !pane->built))
        return true;
    if (on_timeline(browser))
        return update_timeline(browser, pane, working);
    pane->band = MIN(pane->band, pane->picture.scroll + MAX(pane->picture.bands.count, 1) - 1);
    pane->column = MIN(pane->column, MAX(pane->picture.columns, 1) - 1);
    return false;
}

static void run_update(Browser *browser, void *context)
{
    (void)context;
    update(browser, true);
}

void retreat(Browser *browser, unsigned setbacks)
{
    state_restore(browser, &browser->settled);
    browser->second_choice = setbacks > 1 ? MOST_VIEWS : browser->settled_choice;
    browser->marked &= setbacks == 1;
    if (setbacks > 1)
        browser->state.view = HOME_VIEW;
}

static void settle(Browser *browser)
{
    browser->resting &= request_equal(&browser->settled.shared, &browser->state.shared);
    browser->settled = browser->state;
    browser->settled_choice = browser->second_choice;
    pane_settle(browser_pane(browser));
    pane_settle(&browser->second);
    pane_settle(&browser->messages);
    memento_write(browser->memento, browser);
}

bool refresh_panes(Browser *browser, bool may_give_way)
{
    browser->look = screen_look(browser->screen);
    for (unsigned stops = 1;
         update(browser, false) &&
         !job_run(browser, may_give_way ? JOB_GIVES_WAY : JOB_SHOWN, "Working", run_update, NULL);
         stops++) {
        if (may_give_way || browser->quit)
            return false;
        retreat(browser, stops);
        say(browser, "Stopped.");
    }
    browser->state.row = browser_pane(browser)->row;
    browser->state.top = browser_pane(browser)->top;
    if (!browser->question)
        settle(browser);
    return true;
}

static void find_findings(Browser *browser, void *context)
{
    pane_build(context, browser->session, &browser_pane(browser)->request, false);
}

bool refresh_at_leisure(Browser *browser)
{
    Pane *pane = browser_pane(browser), full = {.view = pane->view};
    if (!pane->built || !pane->scope.quick || browser->resting)
        return false;
    if (job_run(browser, JOB_AT_LEISURE, "Working", find_findings, &full)) {
        pane_free(pane);
        *pane = full;
        pane->scope.error = &pane->error;
    } else {
        pane_free(&full);
        if (browser->resting)
            say(browser, "Stopped. Press 1 to go on looking.");
    }
    return true;
}
