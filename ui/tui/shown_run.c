#include "ui/tui/shown_run.h"

#include "views/runs.h"

void shown_run_begin(Browser *browser)
{
    const Session *session = browser->session;
    browser->kept = kept_of(session);
    browser->tabs.count = 0;
    for (size_t i = 0; VIEWS[i]; i++) {
        const View *view = browser->panes[i].view = VIEWS[i];
        browser->panes[i].followed = (BrowserCursor){NO_LANE, browser->kept.time.from, -1};
        if (view_can(view, VIEW_COMPARES_RUNS)
                ? session->runs.count
                : !view->has || view->has(session->trace) || view == session->options->view)
            *PUSH(browser->tabs) = (uint32_t)i;
    }
}

void shown_run_follow(Browser *browser)
{
    Session *session = browser->session;
    if (!session->runs.count || session->trace == session->runs.at[browser->state.run])
        return;
    session->trace = session->runs.at[browser->state.run];
    for (size_t i = 0; VIEWS[i]; i++) {
        Pane *pane = &browser->panes[i];
        if (!view_can(pane->view, VIEW_COMPARES_RUNS))
            pane_free(pane);
    }
    pane_free(&browser->lower);
    pane_free(&browser->messages);
    browser->strip.shares.count = 0;
    browser->main_part = (Period){0};
    browser->main_part_sought = false;
    browser->views_ahead = 0;
    browser->marked = browser->in_lower = browser->background_paused = false;
    shown_run_begin(browser);
}

static LaneId same_lane(LaneId lane, const Trace *from, const Trace *to)
{
    Name name = lane == NO_LANE ? NO_NAME
                                : trace_find_name(to, trace_text(from, from->lanes.at[lane].name));
    EACH (id, to->order)
        if (name && to->lanes.at[*id].name == name)
            return *id;
    return NO_LANE;
}

void shown_run_choose(Browser *browser, size_t run)
{
    BrowserState *state = &browser->state;
    const Trace *from = browser->session->trace, *to = browser->session->runs.at[run];
    state->run = run;
    state->shared.time = runs_period(state->shared.time, from, to);
    state->cursor.lane = same_lane(state->cursor.lane, from, to);
    state->cursor.time = CLAMP(runs_time(state->cursor.time, from, to), to->start, to->end);
    shown_run_follow(browser);
    Window window = kept_window(&browser->kept, to, &state->shared.time);
    if (state->shared.time.kind == PERIOD_TIMES && window.from >= window.to)
        state->shared.time = (Period){0};
}

void shown_run_describe(const Browser *browser, Buffer *text)
{
    if (browser->session->runs.count)
        buffer_format(text, "%c: ", runs_letter(browser->state.run));
    buffer_add(text, runs_file(browser->session->trace));
}
