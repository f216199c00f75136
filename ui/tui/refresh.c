#include "ui/tui/refresh.h"
#include "trace/main_type.h"
#include "trace/united.h"

#include "analysis/useful.h"
#include "ui/tui/areas.h"
#include "ui/tui/chart.h"
#include "ui/tui/job.h"
#include "ui/tui/lower.h"
#include "ui/tui/opening.h"
#include "ui/tui/recovery.h"
#include "ui/tui/state.h"
#include "ui/tui/window.h"

enum { MOST_STRIP_LANES = 64, MOST_MARKED_MESSAGES = 64 };

static size_t less_heading(Area area, size_t rows)
{
    return area.height - MIN(area.height, rows);
}

static bool same_cursor(BrowserCursor a, BrowserCursor b)
{
    return a.lane == b.lane && a.time == b.time;
}

/* Each update_ function returns whether its part was out of date, and mends it only if `apply`. A
 * first pass without that finds out, on the main thread, whether a job is needed at all. */

static bool update_rows(Pane *pane, size_t height, bool apply)
{
    pane_scroll(pane, height);
    bool stale = !pane_has_rows(pane, height);
    if (stale && apply)
        pane_fetch(pane, height);
    return stale;
}

/* An index file has the results for the whole run. */
static bool is_quickly_made(const Browser *browser, const Request *request)
{
    bool whole_run = !request->rank && !request->lane && !period_is_given(&request->time);
    return browser->loaded_quickly || (browser->session->trace->index_file && whole_run);
}

static bool update_request(Browser *browser, Pane *pane, const Request *request, bool apply)
{
    bool stale = !pane->built || !request_equal(request, &pane->request);
    if (stale && apply)
        pane_build(pane, browser->session, request,
                   view_can(pane->view, VIEW_QUICK_FIRST) && !is_quickly_made(browser, request));
    return stale;
}

static bool update_at_cursor(Browser *browser, Pane *pane, const View *view, size_t height,
                             bool apply)
{
    if (!view || browser->state.cursor.lane == NO_LANE || pane->view != view)
        pane_free(pane);
    pane->view = view;
    if (!view || browser->state.cursor.lane == NO_LANE)
        return false;
    Request request = lower_request(browser, view);
    bool stale = update_request(browser, pane, &request, apply);
    if (stale && apply) {
        pane_hide_lane(pane);
        pane->top = 0;
        pane->row = view->lower.starts_at_end ? UINT64_MAX : 0;
    }
    return (stale && !apply) || update_rows(pane, height, apply);
}

static bool update_strip(Browser *browser, const Pane *pane, bool apply)
{
    UsefulStrip *strip = &browser->strip;
    size_t columns = picture_cells(&pane->picture);
    Request lanes = request_lanes(&pane->request);
    if (strip->shares.count == columns && request_equal(&strip->lanes, &lanes))
        return false;
    if (!apply)
        return true;
    UsefulTracks useful;
    Work *work = pane->scope.work;
    strip->shares.count = 0;
    RESERVE(strip->shares, columns);
    strip->known =
        useful_find(&useful, pane->scope.trace, &pane->scope.selection, work, &(Error){0}) &&
        !trace_is_debug_log(pane->scope.trace);
    if (strip->known)
        useful_over_time(&useful, browser->kept.time, columns, MOST_STRIP_LANES, work,
                         strip->shares.at);
    useful_free(&useful);
    strip->shares.count = work_stopped(work) ? 0 : columns;
    strip->lanes = lanes;
    return true;
}

/* Puts the band on the cursor's lane, and returns false if that is not in the picture. */
static bool find_band(Pane *pane, BrowserCursor cursor)
{
    const Band *current = pane_band(pane), *bands = pane->picture.bands.at;
    const Lane *lanes = pane->scope.trace->lanes.at;
    if (current && (current->lane == cursor.lane || united_is(current->track)))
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

/* The first with states of the main type. */
static void choose_first_band(Pane *pane)
{
    const Picture *picture = &pane->picture;
    TypeId best = NO_TYPE;
    EACH (band, picture->bands) {
        if (!band->track || !main_type_prefers(pane->scope.trace, band->track->type, best))
            continue;
        best = band->track->type;
        pane->band = picture->scroll + (size_t)(band - picture->bands.at);
    }
}

static void place_cursor(Browser *browser, Pane *pane)
{
    BrowserCursor *cursor = &browser->state.cursor;
    const Picture *picture = &pane->picture;
    Window window = pane->scope.selection.window;
    if (!pane->band_moved)
        find_band(pane, *cursor);
    pane->band =
        CLAMP(pane->band, picture->scroll, picture->scroll + MAX(picture->bands.count, 1) - 1);
    if (cursor->lane == NO_LANE)
        choose_first_band(pane);
    const Band *band = pane_band(pane);
    if (cursor->time < window.from || cursor->time >= window_limit(window) ||
        (cursor->lane == NO_LANE && cursor->time == window.from))
        cursor->time = window_part(window, 1, 2);
    *cursor = (BrowserCursor){band ? band->lane : NO_LANE, cursor->time, band ? band->depth : -1};
    if (band && united_is(band->track))
        cursor->lane = united_lane_at(band->track, cursor->time);
    pane->column = window_part_at(window, cursor->time, MAX(picture->columns, 1));
    pane->band_moved = false;
}

static bool update_picture(Browser *browser, Pane *pane, size_t height, bool apply)
{
    Display display = browser->display;
    LaneId focus =
        browser_on_timeline(browser) && !pane->band_moved ? browser->state.cursor.lane : NO_LANE;
    bool stale = !pane->pictured || !display_equal(pane->asked_display, display) ||
                 pane->asked_height != height || pane->scroll != pane->picture.scroll ||
                 (focus != NO_LANE && !find_band(pane, browser->state.cursor));
    if (stale && apply)
        pane_draw_picture(pane, display, height, focus);
    return stale;
}

static bool update_timeline(Browser *browser, Pane *pane, bool apply)
{
    place_cursor(browser, pane);
    const View *messages = views_listing(KIND_MESSAGE);
    if (browser->marked || !messages->has(browser->session->trace))
        messages = NULL;
    PaneAreas areas = areas_of(browser);
    browser->in_lower &= areas.lower.height > 0;
    bool stale = !pane->error.kind && update_strip(browser, pane, apply);
    bool has_lower = areas.lower.height && !lower_must_wait(browser);
    stale |= update_at_cursor(browser, &browser->lower, has_lower ? lower_view(browser) : NULL,
                              less_heading(areas.lower, 2), apply);
    return update_at_cursor(browser, &browser->messages, messages, MOST_MARKED_MESSAGES, apply) ||
           stale;
}

/* A check returns at the first part that is out of date. When it applies the changes, it returns
 * early only if a stop has left the pane unbuilt. */
static bool update(Browser *browser, bool apply)
{
    Pane *pane = browser_pane(browser);
    if (opening_update(browser, apply) && !apply)
        return true;
    Request request = state_request(browser, browser->state.view);
    if (update_request(browser, pane, &request, apply) && (!apply || !pane->built))
        return true;
    pane->room = browser->display.height - MIN(browser->display.height, HEADER_ROWS + FOOTER_ROWS);
    PaneAreas areas = areas_of(browser);
    if (!same_cursor(pane->followed, browser->state.cursor) && !apply &&
        !browser_on_timeline(browser))
        return true;
    pane->rows.height = pane_row_room(pane, areas.table.height);
    if (!same_cursor(pane->followed, browser->state.cursor))
        pane_follow(pane, browser->state.cursor);
    if (pane->sought_name && !apply)
        return true;
    if (pane->sought_name)
        pane_seek(pane);
    if (!browser_on_timeline(browser))
        chart_follow_rows(pane);
    if (update_rows(pane, pane->rows.height, apply) && !apply)
        return true;
    if (pane_shows_picture(pane) &&
        update_picture(browser, pane, less_heading(areas.picture, 1), apply) &&
        (!apply || !pane->built))
        return true;
    if (browser_on_timeline(browser))
        return update_timeline(browser, pane, apply);
    chart_place_cursor(browser, pane);
    return false;
}

static void run_update(Browser *browser, void *context)
{
    (void)context;
    update(browser, true);
}

void refresh_retreat(Browser *browser, unsigned failures)
{
    enum { NO_LOWER_PANE = MOST_VIEWS };
    state_restore(browser, &browser->settled);
    browser->lower_choice = failures > 1 ? NO_LOWER_PANE : browser->settled_lower_choice;
    browser->marked &= failures == 1;
    if (failures > 1)
        browser->state.view = HOME_VIEW;
}

static void remember_shown(Browser *browser)
{
    browser->background_paused &= request_equal(&browser->settled.shared, &browser->state.shared);
    browser->settled = browser->state;
    browser->settled_lower_choice = browser->lower_choice;
    pane_settle(browser_pane(browser));
    pane_settle(&browser->lower);
    pane_settle(&browser->messages);
    recovery_write(browser->recovery, browser);
    browser->steps_recorded = true;
}

/* After Enter on an iteration, and in a state that was recovered, the window has only its name. */
static void settle_window(Browser *browser)
{
    Error error = {0};
    if (window_find(browser, &browser->state.shared, &error))
        return;
    browser->state.shared.time = (Period){0};
    browser_complain(browser, error.message);
}

bool refresh_panes(Browser *browser, bool interruptible)
{
    settle_window(browser);
    browser->display = screen_display(browser->screen);
    /* The first pass may learn what changes the layout, such as the depth of the stacks. */
    enum { MOST_PASSES = 2 };
    for (unsigned passes = 0, stops = 0; passes < MOST_PASSES && update(browser, false);) {
        if (job_run(browser, interruptible ? JOB_INTERRUPTIBLE : JOB_SHOWN, "Working", run_update,
                    NULL)) {
            passes++;
            continue;
        }
        if (interruptible || browser->quit)
            return false;
        refresh_retreat(browser, ++stops);
        browser_say(browser, "Stopped.");
    }
    browser->state.row = browser_pane(browser)->row;
    browser->state.top = browser_pane(browser)->top;
    if (!browser->question)
        remember_shown(browser);
    return true;
}

static void build_in_full(Browser *browser, void *context)
{
    pane_build(context, browser->session, &browser_pane(browser)->request, false);
}

bool refresh_in_background(Browser *browser)
{
    Pane *pane = browser_pane(browser), full = {.view = pane->view};
    if (!pane->built || !pane->scope.quick || browser->background_paused)
        return false;
    if (browser_on_timeline(browser))
        return opening_finish(browser);
    if (job_run(browser, JOB_BACKGROUND, "Working", build_in_full, &full)) {
        pane_free(pane);
        *pane = full;
        pane->scope.error = &pane->error;
    } else {
        pane_free(&full);
        if (browser->background_paused)
            browser_say(browser, "Stopped. Press 1 to go on looking.");
    }
    return true;
}
