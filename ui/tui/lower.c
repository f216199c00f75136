#include "ui/tui/lower.h"

#include "ui/tui/inspect.h"
#include "ui/tui/state.h"

/* The first that totals a window is the one for a marked range. */
static const View *view_for_range(void)
{
    size_t choice = 0;
    while (views_lower(choice) && views_lower(choice)->lower.span != SPAN_WINDOW)
        choice++;
    return views_lower(choice);
}

const View *lower_view(const Browser *browser)
{
    const View *view = browser->marked ? view_for_range() : views_lower(browser->lower_choice);
    return view && (!view->has || view->has(browser->session->trace)) ? view : NULL;
}

static Period period_at_cursor(Browser *browser, LowerSpan span)
{
    const Trace *trace = browser->session->trace;
    Time time = browser->state.cursor.time;
    if (span == SPAN_WINDOW)
        return browser->marked ? state_marked(browser) : browser_pane(browser)->scope.request.time;
    if (span != SPAN_STATE)
        return period_of_ticks(trace, time, time + (span == SPAN_TICK));
    Window extent = inspect_extent(browser);
    return period_of_ticks(trace, extent.from, extent.to);
}

Request lower_request(Browser *browser, const View *view)
{
    const Request *timeline = &browser_pane(browser)->scope.request;
    Request request = view->lower.all_lanes || browser->marked
                          ? request_lanes(timeline)
                          : (Request){.one_lane = true, .lane_id = browser->state.cursor.lane};
    request.type = view->lower.span == SPAN_WINDOW ? timeline->type : NULL;
    request.time = period_at_cursor(browser, view->lower.span);
    request.iteration = timeline->iteration;
    request_confine(&request, &browser->session->kept);
    return request;
}

void lower_cycle(Browser *browser, int unused)
{
    (void)unused;
    do
        browser->lower_choice = views_lower(browser->lower_choice) ? browser->lower_choice + 1 : 0;
    while (views_lower(browser->lower_choice) && !lower_view(browser) && !browser->marked);
}
