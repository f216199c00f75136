#include "ui/tui/ahead.h"

#include "base/machine.h"
#include "ui/tui/job.h"
#include "views/prepare.h"
#include "views/views.h"

/* Longer than between the repeats of a held key, since a key throws unfinished work away. */
enum { REST_MILLISECONDS = 60 };

/* What nobody has asked for must not take the memory that is left. */
static bool has_room(void)
{
    enum { SPARE_TIMES = 4 };
    return machine_headroom("").bytes / SPARE_TIMES > machine_memory_in_use().own;
}

static const View *next_view(Browser *browser)
{
    if (browser->loaded_quickly || browser->session->trace->index_file ||
        browser->background_paused || browser->ran_out_of_memory || browser->question)
        return NULL;
    while (VIEWS[browser->views_ahead] && !VIEWS[browser->views_ahead]->is_made_ahead)
        browser->views_ahead++;
    return VIEWS[browser->views_ahead];
}

static void make_next(Browser *browser, void *context)
{
    (void)context;
    Session *session = browser->session;
    prepare_view(VIEWS[browser->views_ahead], session->trace, &session->work);
}

bool ahead_await_key(Browser *browser, Key *key)
{
    if (next_view(browser) && screen_key(browser->screen, REST_MILLISECONDS, -1, key))
        return true;
    while (next_view(browser) && has_room()) {
        browser->views_ahead += job_run(browser, JOB_UNSEEN, "", make_next, NULL);
        if (browser->typed_ahead.count || browser->quit)
            return false;
    }
    return screen_key(browser->screen, -1, -1, key);
}
