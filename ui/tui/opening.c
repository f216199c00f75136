#include "ui/tui/opening.h"

#include "analysis/main_part.h"
#include "ui/tui/job.h"
#include "views/timeline/usefulness.h"

static bool lacks_main_part(const Browser *browser)
{
    const Trace *trace = browser->session->trace;
    return !browser->main_part_sought && !scope_lacks_time(trace) &&
           !period_is_given(&browser->session->kept.time);
}

static bool is_worth_opening(Window part, Window whole, Time left_out)
{
    Time length = whole.to - whole.from;
    return part.to > part.from && part.to - part.from < length - length / left_out;
}

/* A runtime of tasks has no MPI_Init, and may take longer to start and stop than its tasks do. */
static bool find_busy_part(Browser *browser, Window *part)
{
    enum { MARGINS = 32, WORTH_LEAVING_OUT = 3 }; /* one part in so many */
    Window whole = browser->kept.time;
    if (!usefulness_span(browser->session->trace, &browser->session->work, part))
        return false;
    Time margin = (part->to - part->from) / MARGINS;
    *part = (Window){MAX(part->from - margin, whole.from), MIN(part->to + margin, whole.to)};
    return is_worth_opening(*part, whole, WORTH_LEAVING_OUT);
}

static void find_main_part(Browser *browser)
{
    enum { WORTH_LEAVING_OUT = 20 }; /* one part in so many */
    Session *session = browser->session;
    Window part, whole = browser->kept.time;
    bool is_main = main_part_of(session->trace, &session->work, &part, &(Error){0}) &&
                   is_worth_opening(part, whole, WORTH_LEAVING_OUT),
         found = is_main || find_busy_part(browser, &part);
    browser->main_part_sought = found || !work_stopped(&session->work);
    if (!found)
        return;
    browser->main_part = period_of_ticks(session->trace, part.from, part.to);
    if (is_main) {
        browser->main_part.kind = PERIOD_MAIN;
        browser->main_part.typed = "main";
    }
    /* A cursor that nobody has moved yet is in the middle. */
    if (browser->state.cursor.time == window_part(whole, 1, 2))
        browser->state.cursor.time = window_part(part, 1, 2);
}

bool opening_update(Browser *browser, bool apply)
{
    if (!browser_on_timeline(browser))
        return false;
    bool stale = lacks_main_part(browser) &&
                 (browser->loaded_quickly || browser->session->trace->cache->has_main_part);
    if (stale && apply)
        find_main_part(browser);
    BrowserCursor cursor = browser->state.cursor;
    Window part = kept_window(&browser->kept, browser->session->trace, &browser->main_part);
    browser->state.whole_run |=
        cursor.lane != NO_LANE && (cursor.time < part.from || cursor.time >= window_limit(part));
    return stale;
}

/* What the full picture needs stays in the cache, so the next one is quickly drawn. */
static void draw_in_full(Browser *browser, void *context)
{
    const Pane *quick = context;
    Session *session = browser->session;
    Pane full = {.view = quick->view, .scroll = quick->scroll};
    if (lacks_main_part(browser))
        find_main_part(browser);
    if (!quick->picture.unfinished)
        return;
    pane_build(&full, session, &quick->request, false);
    pane_draw_picture(&full, quick->asked_display, quick->asked_height, quick->picture.focus);
    pane_free(&full);
}

bool opening_finish(Browser *browser)
{
    Pane *pane = browser_pane(browser);
    if (!pane->picture.unfinished && !lacks_main_part(browser))
        return false;
    if (job_run(browser, JOB_BACKGROUND, "Finding phases, iterations and waits", draw_in_full,
                pane))
        pane->scope.quick = pane->pictured = false;
    else if (browser->background_paused)
        browser_say(browser, "Stopped. Press 2 to go on.");
    return true;
}
