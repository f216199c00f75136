#include "ui/tui/window.h"

#include "ui/tui/job.h"

static void find_time(Browser *browser, void *scope)
{
    (void)browser;
    (void)!scope_find_time(scope);
}

bool window_find(Browser *browser, Request *request, Error *error)
{
    if (!period_is_pending(&request->time))
        return true;
    Scope scope = session_scope(browser->session, request, error);
    const char *title =
        request->time.kind == PERIOD_MAIN ? "Finding the main part" : "Finding the iterations";
    if (!job_run(browser, JOB_SHOWN, title, find_time, &scope))
        return FAIL(error, ERROR_STOPPED, "Stopped.");
    request->time = scope.request.time;
    return !period_is_pending(&request->time);
}
