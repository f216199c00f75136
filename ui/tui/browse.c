#include "ui/tui/browse.h"

#include "trace/index.h"
#include "ui/cli/commands.h"
#include "ui/cli/save.h"
#include "ui/shutdown.h"
#include "ui/tui/actions.h"
#include "ui/tui/ahead.h"
#include "ui/tui/dialog.h"
#include "ui/tui/dispatch.h"
#include "ui/tui/draw.h"
#include "ui/tui/job.h"
#include "ui/tui/recovery.h"
#include "ui/tui/refresh.h"
#include "ui/tui/shown_run.h"
#include "ui/tui/spare.h"
#include "ui/tui/window.h"
#include "views/timeline/phased.h"

const BrowserThresholds BROWSE_THRESHOLDS = {
    .quick_load_seconds = 0.02, .slow_load_seconds = 1, .progress_seconds = 0.1};

static void read_trace(Browser *browser, void *error)
{
    (void)!session_load(browser->session, error);
}

static void index_trace(Browser *browser, void *unused)
{
    (void)unused;
    index_all_tracks(browser->session->trace, &browser->session->work);
}

static bool load(Browser *browser, Error *error)
{
    Session *session = browser->session;
    const Options *options = session->options;
    double start = work_seconds();
    bool finished =
        job_run(browser, JOB_LOADING, browser_intern(browser, "Loading %s", options->files.at[0]),
                read_trace, error);
    if (!session->trace) {
        if (!finished)
            error_set(error, ERROR_IO, "stopped before there was anything to show");
        return false;
    }
    if (!window_find(browser, &session->request, error)) {
        if (error->kind != ERROR_STOPPED)
            return false;
        session->request.time = (Period){0};
        finished = false;
    }
    /* A mistake on the command line is told there, and not in a pane. */
    Scope scope = session_scope(session, &session->request, error);
    bool valid = scope_open(&scope);
    scope_close(&scope);
    finished = finished && valid && !browser->quit &&
               job_run(browser, JOB_SHOWN, "Indexing", index_trace, NULL);
    double seconds = work_seconds() - start;
    browser->loaded_quickly =
        finished && !session->trace->index_file && seconds < browser->thresholds.quick_load_seconds;
    if (session->remarks.count)
        browser_say(browser, "%s", session->remarks.at[0]);
    else if (seconds > browser->thresholds.slow_load_seconds && session_could_be_indexed(session))
        browser_say(browser, "That was slow. After ranklet index on this trace, it opens at once.");
    if (!finished)
        browser_say(browser, session->trace->partial
                                 ? "Stopped. This is the part that had been read."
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
    BrowserState *state = &browser->state;
    shown_run_begin(browser);
    browser->phased_title = browser_intern(browser, "%s", phased_title(session->trace).at);
    for (size_t i = 0; VIEWS[i]; i++) {
        const View *view = VIEWS[i];
        state->own[i].derive = session->request.derive;
        Text keys = text_of(view->keys);
        if (view_can(view, VIEW_OPENS_ON_KEY))
            browser->first_keys[i] =
                list_of_words(text_keep(&browser->arena, text_word(&keys)).at, &browser->arena);
        if (view->layout == LAYOUT_PICTURE && view->table)
            state->own[i].picture = "";
    }
    state->view = views_index(first_view(session));
    const char *picture = state->own[state->view].picture;
    state->shared = state->own[state->view] = session->request;
    state->own[state->view].picture = picture ? picture : state->shared.picture;
    for (size_t i = 0; VIEWS[i]; i++)
        if (view_can(VIEWS[i], VIEW_BRIEF))
            state->own[i].brief = "";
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
    if (!(browser->question ? dialog_refresh(browser, true) : refresh_panes(browser, false)) ||
        browser->typed_ahead.count)
        return false;
    draw_frame(browser);
    return !refresh_in_background(browser) && ahead_await_key(browser, key);
}

/* Returns false if Esc has dropped the key meanwhile, or the user quits. */
static bool refresh_for(Browser *browser, const Key *key)
{
    browser->key_in_hand = key;
    bool stands = refresh_panes(browser, false) && browser->key_in_hand;
    browser->key_in_hand = NULL;
    return stands;
}

static void run(Browser *browser)
{
    while (!browser->quit) {
        Key key;
        bool pressed = next_key(browser, &key);
        session_watch_indexes(browser->session);
        if (!pressed || !key.name[0] || key_is(&key, "Resize"))
            continue;
        if (key_is(&key, "Hangup"))
            return;
        recovery_note_key(browser->recovery);
        if (browser->question) {
            dialog_key(browser, &key);
        } else if (refresh_for(browser, &key)) {
            browser->message[0] = '\0';
            dispatch_key(browser, &key);
        }
    }
}

/* In a new copy of the process, after memory ran out in the last. */
static void recover(Browser *browser)
{
    enum { MOST_LOSSES = 2 };
    unsigned losses = recovery_count_loss(browser->recovery);
    if (losses > MOST_LOSSES) {
        shutdown_rely_on_spare(false);
        memory_exhausted();
    }
    recovery_read(browser->recovery, browser);
    refresh_retreat(browser, losses);
    /* It may be the findings that do not fit. */
    browser->background_paused = losses > 1;
    browser->ran_out_of_memory = true;
    browser->loaded_quickly &= !browser->background_paused;
    browser->settled = browser->state;
    browser->typed_ahead.count = 0;
    screen_take_over(browser->screen);
    screen_use_mouse(browser->screen, browser->mouse);
    browser_complain(browser,
                     "Out of memory, so that was given up. Choose fewer ranks or a shorter window, "
                     "or try again after ranklet index.");
}

int browse_run(Session *session, BrowserThresholds thresholds)
{
    const Options *options = session->options;
    Error error = {0};
    Screen *screen = screen_open(save_display(options, true), options->graphics, &error);
    if (!screen)
        return command_fail(&error);
    Browser *browser = NEW(Browser, 1);
    browser->session = session;
    browser->thresholds = thresholds;
    browser->actions = ACTIONS;
    browser->screen = screen;
    names_init(&browser->texts);
    bool loaded = load(browser, &error);
    if (loaded && !browser->quit) {
        begin(browser);
        browser->recovery = recovery_new();
        if (spare_stand_by())
            recover(browser);
        run(browser);
        recovery_free(browser->recovery);
    }
    bool failed = !loaded && !browser->quit;
    screen_close(screen);
    browser_free(browser);
    return failed ? command_fail(&error) : EXIT_SUCCESS;
}
