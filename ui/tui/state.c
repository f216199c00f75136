#include "ui/tui/state.h"

#include "ui/tui/shown_run.h"

enum { MOST_SAVED = 256 };

static Request unsuspended_part(const BrowserState *state)
{
    const Request *shared = &state->shared;
    return state->suspended ? (Request){.time = shared->time,
                                        .iteration = shared->iteration,
                                        .type = shared->type}
                            : *shared;
}

Request state_selection(const Browser *browser)
{
    Request selection = unsuspended_part(&browser->state);
    request_confine(&selection, &browser->session->kept);
    return selection;
}

static bool opens_on_main_part(const Browser *browser, size_t view)
{
    return view_can(VIEWS[view], VIEW_TIMELINE) && !period_is_given(&browser->state.shared.time) &&
           !browser->state.whole_run && period_is_given(&browser->main_part);
}

const Period *state_time(const Browser *browser)
{
    return opens_on_main_part(browser, browser->state.view) ? &browser->main_part
                                                            : &browser->state.shared.time;
}

Request state_request(Browser *browser, size_t view)
{
    const BrowserState *state = &browser->state;
    Request request = state->own[view], shared = state_selection(browser);
    request.rank = shared.rank;
    request.lane = shared.lane;
    request.match = shared.match;
    request.exclude = shared.exclude;
    request.where = shared.where;
    request.time = opens_on_main_part(browser, view) ? browser->main_part : shared.time;
    request.iteration = shared.iteration;
    request.type = VIEWS[view]->kind == KIND_CONTAINER ? NULL : shared.type;
    const Trace *trace = browser->session->trace;
    if (!request.type)
        request.type = view_first_type(VIEWS[view], trace, browser->phased_title);
    if (!view_takes_filters(VIEWS[view], trace))
        request.match = request.exclude = request.where = NULL;
    if (view_can(VIEWS[view], VIEW_AT_INSTANT) && state->where_at_cursor)
        request.time = period_of_ticks(trace, state->cursor.time, state->cursor.time);
    request.by = request.by ? request.by : browser->first_keys[view];
    if (VIEWS[view]->adapt)
        VIEWS[view]->adapt(&request);
    return request;
}

Window state_window(Browser *browser)
{
    return kept_window(&browser->kept, browser->session->trace, state_time(browser));
}

Period state_marked(const Browser *browser)
{
    Time time = browser->state.cursor.time;
    return period_of_ticks(browser->session->trace, MIN(browser->mark, time),
                           MAX(browser->mark, time));
}

void state_set_window(Browser *browser, Time from, Time to)
{
    Window whole = browser->kept.time;
    Time length = CLAMP(to - from, 1, MAX(whole.to - whole.from, 1));
    from = CLAMP(from, whole.from, whole.to - length);
    browser->state.whole_run = true;
    browser->state.shared.time =
        length >= whole.to - whole.from
            ? (Period){0}
            : period_of_ticks(browser->session->trace, from, from + length);
}

static void save_on(Browser *browser, BrowserStates *states)
{
    if (states->count == MOST_SAVED)
        memmove(states->at, states->at + 1, --states->count * sizeof *states->at);
    browser->state.row = browser_pane(browser)->row;
    browser->state.top = browser_pane(browser)->top;
    *PUSH(*states) = browser->state;
    browser->steps_recorded = false;
}

void state_remember(Browser *browser)
{
    save_on(browser, &browser->undo);
    browser->redo.count = 0;
}

void state_restore(Browser *browser, const BrowserState *state)
{
    browser->state = *state;
    shown_run_follow(browser);
    browser->in_lower = false;
    Pane *pane = browser_pane(browser);
    pane->restored = true;
    pane->row = state->row;
    pane->top = state->top;
    pane->followed = state->cursor;
}

void state_step(Browser *browser, BrowserStates *from, BrowserStates *onto)
{
    if (onto)
        save_on(browser, onto);
    state_restore(browser, &from->at[--from->count]);
    browser->steps_recorded = false;
}

void state_show(Browser *browser, size_t view)
{
    browser->state.view = view;
    browser->in_lower = browser->background_paused = false;
}

void state_reveal_cursor(Browser *browser)
{
    Window window = state_window(browser);
    Time time = browser->state.cursor.time, length = window.to - window.from;
    if (time >= window.from && time < window_limit(window))
        return;
    if (opens_on_main_part(browser, browser->state.view))
        browser->state.whole_run = true;
    else
        state_set_window(browser, time - length / 2, time - length / 2 + length);
}

/* Shows the stretch with as much again on each side, unless it is in plain sight already. */
static void frame(Browser *browser, Time from, Time to, bool always)
{
    enum { LEAST_PART = 40 };
    Window window = state_window(browser), whole = browser->kept.time;
    Time length = to - from;
    if (length > 0 && (always || from < window.from || to > window.to ||
                       length < (window.to - window.from) / LEAST_PART))
        state_set_window(browser, from - MIN(length, from - whole.from),
                         to + MIN(length, MAX(whole.to - to, 0)));
    state_reveal_cursor(browser);
}

/* A part of the run that was kept has its own count of iterations, so there the times must do. */
static void show_period(Browser *browser, const Target *target)
{
    if (scope_lacks_time(browser->session->trace) ||
        !period_parse(&browser->state.shared.time, browser_intern(browser, "%s", target->period),
                      &(Error){0}))
        state_set_window(browser, target->time, target->end);
}

static void take(Browser *browser, const char **into, const char *value)
{
    if (value)
        *into = browser_intern(browser, "%s", value);
}

void state_follow(Browser *browser, const Target *target)
{
    BrowserState *state = &browser->state;
    const View *view = views_named(text_of(target->view));
    state_remember(browser);
    save_on(browser, &browser->back);
    bool regroups = view == VIEWS[state->view];
    /* Halfway through a message, its sender may be in another call. */
    bool centred = view_can(view, VIEW_TIMELINE) &&
                   browser_focus(browser)->view != views_listing(KIND_MESSAGE);
    if (target->run)
        shown_run_choose(browser, target->run - 1);
    state_show(browser, views_index(view));
    Request *own = browser_own(browser);
    if (target->where || target->rank) {
        state->shared = unsuspended_part(state);
        state->suspended = false;
        own->by = NULL;
        own->picture = NULL;
    }
    /* A row is to be seen among all that happened around it. */
    if (view_can(view, VIEW_TIMELINE))
        state->shared.where = NULL;
    /* The rows of a group are those that it counts, so a filter on them still holds. */
    if (target->where && state->shared.where && regroups && !view->groups)
        state->shared.where =
            browser_intern(browser, "(%s) and %s", state->shared.where, target->where);
    else
        take(browser, &state->shared.where, target->where);
    if (target->rank)
        state->shared.rank = ranks_copy(target->rank, &browser->arena);
    take(browser, &state->shared.type, target->type);
    take(browser, &own->sort, target->sort);
    if (target->by)
        own->by = list_of_words(target->by, &browser->arena);
    take(browser, &own->root, target->root);
    if (target->bottom_up && !own->bottom_up) {
        own->bottom_up = "";
        own->fold = own->unfold = NULL;
    }
    if (target->show)
        own->show = list_of_words(target->show, &browser->arena);
    state->cursor.lane = target->has_lane ? target->lane : state->cursor.lane;
    state->where_at_cursor &= !view_can(view, VIEW_AT_INSTANT);
    if (target->has_time)
        state->cursor = (BrowserCursor){
            state->cursor.lane,
            target->time + (centred ? MAX(target->end - target->time, 0) / 2 : 0), -1};
    if (target->period)
        show_period(browser, target);
    else if (target->has_time && view_can(view, VIEW_TIMELINE))
        frame(browser, target->time, target->end, target->zooms);
    Pane *pane = browser_pane(browser);
    pane->band_moved = false;
    pane->sought_name = target->name;
    if (!target->has_time) {
        pane->row = pane->top = pane->band = pane->column = 0;
        pane->followed = state->cursor;
    }
}

void state_shift_window(Browser *browser, Time distance)
{
    Window window = state_window(browser);
    state_set_window(browser, window.from + distance, window.to + distance);
}
