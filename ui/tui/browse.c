#include "ui/tui/browse.h"

#include "ui/cli/commands.h"
#include "ui/shutdown.h"
#include "ui/tui/browser.h"
#include "ui/tui/spare.h"

/* A trace that loads this fast has its findings in the first frame. */
#define SMALL_SECONDS 0.02

static void read_trace(Browser *browser, void *error)
{
    (void)!session_load(browser->session, error);
}

static void index_trace(Browser *browser, void *unused)
{
    (void)unused;
    trace_index(browser->session->trace, &browser->session->work);
}

static bool load(Browser *browser, Error *error)
{
    Session *session = browser->session;
    const Options *options = session->options;
    double start = work_seconds();
    bool finished = job_run(browser, JOB_LOADING,
                            intern(browser, "Loading %s", options->files.at[0]), read_trace, error);
    if (!session->trace || (!session->other && options_view_can(options, VIEW_COMPARES_RUNS))) {
        if (!finished)
            error_set(error, ERROR_IO, "stopped before there was anything to show");
        return false;
    }
    /* A mistake on the command line is told there, and not in a pane. */
    Scope scope = session_scope(session, &session->request, error);
    bool valid = scope_open(&scope);
    scope_close(&scope);
    finished = finished && valid && !browser->quit &&
               job_run(browser, JOB_SHOWN, "Indexing", index_trace, NULL);
    browser->small = finished && work_seconds() - start < SMALL_SECONDS;
    if (!finished)
        say(browser, session->trace->partial ? "Stopped. This is the part that had been read."
                                             : "Stopped, but all had been read.");
    return valid;
}

static const View *first_view(const Session *session)
{
    return session->options->view ? session->options->view : VIEWS[HOME_VIEW];
}

static void begin(Browser *browser)
{
    const Session *session = browser->session;
    State *state = &browser->state;
    browser->kept = kept_of(session);
    for (size_t i = 0; VIEWS[i]; i++) {
        const View *view = browser->panes[i].view = VIEWS[i];
        browser->panes[i].followed = (Cursor){NO_LANE, browser->kept.time.from, -1};
        state->own[i].derive = session->request.derive;
        if (view_can(view, VIEW_COMPARES_RUNS)
                ? session->other != NULL
                : !view->has || view->has(session->trace) || view == first_view(session))
            *PUSH(browser->tabs) = (uint32_t)i;
        if (view->layout == LAYOUT_PICTURE && view->table)
            state->own[i].picture = "";
    }
    state->view = views_index(first_view(session));
    const char *picture = state->own[state->view].picture;
    state->shared = state->own[state->view] = session->request;
    state->own[state->view].picture = picture ? picture : state->shared.picture;
    state->cursor = browser->panes[0].followed;
    browser->settled = *state;
    browser->settled.view = HOME_VIEW;
}

/* Only when no key is waiting is a frame drawn, so a held key never builds up a backlog. */
static bool next_key(Browser *browser, Key *key)
{
    if (browser->typed_ahead.count) {
        *key = browser->typed_ahead.at[0];
        memmove(browser->typed_ahead.at, browser->typed_ahead.at + 1,
                --browser->typed_ahead.count * sizeof *key);
        return true;
    }
    if (screen_key(browser->screen, 0, -1, key))
        return true;
    if (!(browser->question ? question_refresh(browser, true) : refresh_panes(browser, false)) ||
        browser->typed_ahead.count)
        return false;
    draw(browser);
    return !refresh_at_leisure(browser) && screen_key(browser->screen, -1, -1, key);
}

static void run(Browser *browser)
{
    while (!browser->quit) {
        Key key;
        if (!next_key(browser, &key) || !key.name[0] || key_is(&key, "Resize"))
            continue;
        if (key_is(&key, "Hangup"))
            return;
        memento_note_key(browser->memento);
        if (browser->question) {
            question_key(browser, &key);
        } else if (refresh_panes(browser, false)) {
            browser->message[0] = '\0';
            action_key(browser, &key);
        }
    }
}

/* In a new copy of the process, after memory ran out in the last. */
static void recover(Browser *browser)
{
    enum { MOST_LOSSES = 2 };
    unsigned losses = memento_count_loss(browser->memento);
    if (losses > MOST_LOSSES) {
        shutdown_rely_on_spare(false);
        memory_exhausted();
    }
    memento_read(browser->memento, browser);
    retreat(browser, losses);
    /* It may be the findings that do not fit. */
    browser->resting = losses > 1;
    browser->small &= !browser->resting;
    browser->settled = browser->state;
    browser->typed_ahead.count = 0;
    screen_take_over(browser->screen);
    screen_use_mouse(browser->screen, browser->mouse);
    complain(browser,
             "Out of memory, so that was given up. Choose fewer ranks or a shorter window, "
             "or read a part with --only.");
}

static void end(Browser *browser)
{
    for (size_t i = 0; i < MOST_VIEWS; i++)
        pane_free(&browser->panes[i]);
    pane_free(&browser->second);
    pane_free(&browser->messages);
    for (size_t i = 0; i < QUESTION_COUNT; i++)
        free((void *)browser->histories[i].at);
    void *arrays[] = {browser->typed_ahead.at, browser->undo.at, browser->redo.at,
                      browser->back.at,        browser->tabs.at, browser->overview.shares.at,
                      browser->report_rows.at};
    for (size_t i = 0; i < COUNT(arrays); i++)
        free(arrays[i]);
    prompt_free(&browser->prompt);
    report_free(&browser->panel);
    canvas_free(&browser->canvas);
    names_free(&browser->texts);
    arena_free(&browser->lists);
    free(browser);
}

int browse(Session *session)
{
    const Options *options = session->options;
    Error error = {0};
    Screen *screen = screen_open(save_look(options, true).colours, options->ascii, &error);
    if (!screen)
        return command_fail(&error);
    Browser *browser = NEW(Browser, 1);
    browser->session = session;
    browser->screen = screen;
    names_init(&browser->texts);
    bool loaded = load(browser, &error);
    if (loaded && !browser->quit) {
        begin(browser);
        browser->memento = memento_new();
        if (spare_stand_by())
            recover(browser);
        run(browser);
        memento_free(browser->memento);
    }
    bool failed = !loaded && !browser->quit;
    screen_close(screen);
    end(browser);
    return failed ? command_fail(&error) : EXIT_SUCCESS;
}
