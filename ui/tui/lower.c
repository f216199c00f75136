#include "ui/tui/lower.h"

#include "ui/tui/inspect.h"
#include "ui/tui/state.h"
#include "views/timeline/phased.h"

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

static bool shows_stack(const Browser *browser)
{
    const View *view = lower_view(browser);
    return view && view->lower.span == SPAN_TICK;
}

static const Track *track_from(const Trace *trace, LaneId lane, Origin origin)
{
    TypeId type = trace_type_from(trace, origin);
    return type == NO_TYPE || lane == NO_LANE ? NULL : trace_track(trace, lane, type);
}

bool lower_must_wait(Browser *browser)
{
    const Trace *trace = browser->session->trace;
    TypeId stack = trace_type_from(trace, ORIGIN_STACK_EVENTS);
    return shows_stack(browser) && browser_pane(browser)->picture.unfinished &&
           !browser->background_paused && stack != NO_TYPE && !cache_readiness(trace->cache, stack);
}

size_t lower_rows(Browser *browser, size_t most)
{
    enum { HEADING_ROWS = 2, LANES_LOOKED_AT = 16 };
    const Trace *trace = browser->session->trace;
    const Ids *lanes = &browser_pane(browser)->scope.selection.lanes;
    if (!shows_stack(browser))
        return lower_view(browser) ? most : 0;
    size_t rows = 1;
    for (size_t i = 0; i < MIN(lanes->count, LANES_LOOKED_AT); i++) {
        size_t own = 0;
        EACH (entry, *trace_lane_tracks(trace, lanes->at[i])) {
            const Type *type = trace_type(trace, entry->type);
            if (type->stack)
                rows = MAX(rows, entry->track->depths);
            else if (type->kind == KIND_STATE && type->origin == ORIGIN_RECORDED)
                own += entry->track->depths;
        }
        rows = MAX(rows, own);
    }
    return MIN(HEADING_ROWS + rows, most);
}

LowerBurst lower_burst(Browser *browser)
{
    const Trace *trace = browser->session->trace;
    BrowserCursor cursor = browser->state.cursor;
    const Track *phases = track_from(trace, cursor.lane, ORIGIN_BURSTS),
                *stack = track_from(trace, cursor.lane, ORIGIN_STACK_EVENTS);
    size_t row = phases && shows_stack(browser) ? track_at(phases, cursor.time) : NO_ROW;
    if (row == NO_ROW || trace_name_info(trace, state_name(phases, row))->is_task)
        return (LowerBurst){0};
    Time end = state_end(phases, row);
    return (LowerBurst){state_name(phases, row), end,
                        stack && track_at(stack, cursor.time) == NO_ROW &&
                            track_at(stack, end) != NO_ROW};
}

static Period period_at_cursor(Browser *browser, LowerSpan span)
{
    const Trace *trace = browser->session->trace;
    LowerBurst burst = span == SPAN_TICK ? lower_burst(browser) : (LowerBurst){0};
    Time time = burst.shows_next_call ? burst.end : browser->state.cursor.time;
    if (span == SPAN_WINDOW)
        return browser->marked ? state_marked(browser) : browser_pane(browser)->scope.request.time;
    if (span != SPAN_STATE)
        return period_of_ticks(trace, time, time + (span == SPAN_TICK));
    Window extent = inspect_extent(browser);
    return period_of_ticks(trace, extent.from, extent.to);
}

/* What is listed where the lane is in no call: the phase, or else the state that is drawn. It is
 * NULL where the stack will do. */
static const char *type_for_stack(Browser *browser)
{
    const Trace *trace = browser->session->trace;
    BrowserCursor cursor = browser->state.cursor;
    LowerBurst burst = lower_burst(browser);
    const Band *band = pane_band(browser_pane(browser));
    bool has_stack = false;
    EACH (entry, *trace_lane_tracks(trace, cursor.lane)) {
        if (!trace_type(trace, entry->type)->stack)
            continue;
        has_stack = true;
        if (burst.shows_next_call || track_at(entry->track, cursor.time) != NO_ROW)
            return NULL;
    }
    if (!band || !band->slices || !band->track || band->track->lane != cursor.lane)
        return NULL;
    const Type *type = trace_type(trace, phased_source(trace, (Track *)band->track)->type);
    if (has_stack && burst.phase)
        type = trace_type(trace, trace_type_from(trace, ORIGIN_BURSTS));
    return has_stack || type->origin == ORIGIN_ACTIVITY ? trace_text(trace, type->name).at : NULL;
}

Request lower_request(Browser *browser, const View *view)
{
    const Request *timeline = &browser_pane(browser)->scope.request;
    Request request = view->lower.all_lanes || browser->marked
                          ? request_lanes(timeline)
                          : (Request){.one_lane = true, .lane_id = browser->state.cursor.lane};
    request.type = view->lower.span == SPAN_WINDOW ? timeline->type
                   : view->lower.span == SPAN_TICK ? type_for_stack(browser)
                                                   : NULL;
    if (!request.type && view_can(view, VIEW_OPENS_ON_PHASES) &&
        phased_type(browser->session->trace) != NO_TYPE)
        request.type = browser->phased_title;
    request.time = period_at_cursor(browser, view->lower.span);
    request.iteration = timeline->iteration;
    request.brief = browser->state.own[views_index(view)].brief;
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
