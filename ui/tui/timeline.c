#include "ui/tui/timeline.h"

#include "ui/tui/inspect.h"
#include "ui/tui/job.h"
#include "ui/tui/state.h"
#include "views/records/messages.h"

void timeline_step(Browser *browser, int columns)
{
    enum { PAN_PARTS = 8 };
    const Pane *pane = browser_pane(browser);
    Window window = state_window(browser), whole = browser->kept.time;
    Time length = window.to - window.from, *time = &browser->state.cursor.time;
    size_t count = picture_cells(&pane->picture),
           column = pane->column / MAX(pane->picture.grain, 1) + (size_t)columns;
    Time next = column < count ? window_part(window, 2 * column + 1, 2 * count)
                               : *time + columns * MAX(length / (Time)count, 1);
    *time = CLAMP(next == *time ? next + columns : next, whole.from, whole.to);
    if (*time < window.from || *time >= window_limit(window))
        state_shift_window(browser, columns * MAX(length / PAN_PARTS, length / (Time)count + 1));
}

void timeline_mark(Browser *browser, int unused)
{
    (void)unused;
    browser->marked = !browser->marked;
    browser->mark = browser->state.cursor.time;
    if (browser->marked)
        browser_say(
            browser,
            "Move the cursor to the other end. z zooms to the range, and m takes the mark away.");
}

typedef struct {
    const Track *track;
    size_t row;
    int direction;
} Walk;

/* With a filter on names, only states that pass it are stopped at. */
static void walk_to_state(Browser *browser, void *context)
{
    Walk *walk = context;
    const Track *track = walk->track;
    const Scope *scope = &browser_pane(browser)->scope;
    uint8_t *wanted = NULL;
    int depth = browser->state.cursor.depth;
    Scope naming = *scope;
    naming.error = &(Error){0};
    bool sifts = trace_type(scope->trace, track->type)->kind == KIND_COUNTER ||
                 scope_names(&naming, &wanted);
    work_begin(scope->work, walk->direction > 0 ? track->rows.count - walk->row : walk->row);
    for (size_t passed = 0;
         sifts && walk->row < track->rows.count && work_step(scope->work, passed); passed++) {
        size_t row = walk->row;
        if (state_end(track, row) > state_start(track, row) &&
            (!wanted || wanted[state_name(track, row)]) &&
            (depth < 0 || state_depth(track, row) == (size_t)depth))
            break;
        walk->row += (size_t)walk->direction;
    }
    free(wanted);
}

void timeline_next_state(Browser *browser, int direction)
{
    size_t current;
    const Track *track = inspect_state(browser, &current);
    if (!track)
        return;
    BrowserCursor *cursor = &browser->state.cursor;
    Time start = current == NO_ROW ? cursor->time : state_start(track, current);
    Walk walk = {track,
                 direction > 0 ? series_find(&track->rows, cursor->time + 1)
                               : series_find(&track->rows, start) - 1,
                 direction};
    if (!job_run(browser, JOB_SHOWN, "Searching", walk_to_state, &walk)) {
        browser_say(browser, "Stopped.");
    } else if (walk.row >= track->rows.count) {
        browser_say(browser, "That was the %s on this lane.", direction > 0 ? "last" : "first");
    } else {
        cursor->time = state_start(track, walk.row);
        state_reveal_cursor(browser);
    }
}

/* Of the messages under the cursor, the one whose end on this lane is nearest. */
static bool nearest_message(Browser *browser, Row *nearest)
{
    const Trace *trace = browser->session->trace;
    BrowserCursor cursor = browser->state.cursor;
    Window state = browser->messages.scope.selection.window;
    Time least = INT64_MAX;
    Row row;
    for (uint64_t ordinal = 0; pane_row(&browser->messages, ordinal, NULL, &row); ordinal++) {
        bool sent =
            cell_as_name(row_holding(&row, HOLDS_LANE)) == trace->lanes.at[cursor.lane].name;
        Time end = (Time)row_holding(&row, sent ? HOLDS_START : HOLDS_END).low;
        /* Many launches may be under way while a kernel runs, but only its own ends in it. */
        bool passes = !trace_has_messages(trace) && (end < state.from || end >= state.to);
        Time distance =
            MIN(llabs(end - cursor.time), TIME_LIMIT / 2) + (passes ? TIME_LIMIT / 2 : 0);
        if (distance < least || (distance == least && !sent)) {
            least = distance;
            *nearest = row;
        }
    }
    return least < INT64_MAX;
}

void timeline_other_end(Browser *browser, int unused)
{
    (void)unused;
    const Trace *trace = browser->session->trace;
    const Pane *focus = browser_focus(browser);
    bool listed = focus->view == views_listing(KIND_MESSAGE) && !focus->request.by;
    Row row;
    if (listed ? !pane_row(focus, focus->row, NULL, &row)
               : !browser_on_timeline(browser) || !nearest_message(browser, &row)) {
        browser_complain(browser, "No message is under the cursor.");
        return;
    }
    bool to_sender = browser_on_timeline(browser) &&
                     row_lane(&row, HOLDS_PEER_LANE) == browser->state.cursor.lane;
    LaneId lane = row_lane(&row, to_sender ? HOLDS_LANE : HOLDS_PEER_LANE);
    /* A message arrives as its call ends, and it is that call that is wanted. A flow arrives as
     * its state begins. */
    bool ends_call = !to_sender && trace_has_messages(trace);
    Time time = MAX((Time)row_holding(&row, to_sender ? HOLDS_START : HOLDS_END).low - ends_call,
                    trace->start);
    bool hidden = !browser_pane(browser)->scope.selection.has[lane];
    state_follow(browser, &(Target){.view = views_able(VIEW_TIMELINE)->name,
                                    .has_lane = true,
                                    .lane = lane,
                                    .has_time = true,
                                    .time = time,
                                    .end = time});
    browser->state.suspended |= hidden;
}

void timeline_toggle_marks(Browser *browser, int which)
{
    static const char *const SHOWS[] = {"events", "path", "no-messages"};
    Request *own = browser_own(browser);
    own->show = list_toggled(own->show, SHOWS[which], &browser->arena);
    if (which == SHOW_NO_MESSAGES)
        browser_say(browser, list_has(own->show, text_of(SHOWS[which]))
                                 ? "Only the messages of the cursor's state are drawn."
                                 : "Messages are drawn as lines, where they can be told apart.");
}

/* The least useful first, then the most, then the lanes' own order. */
void timeline_sort(Browser *browser, int direction)
{
    static const char *const ORDERS[] = {NULL, "useful", "-useful"};
    Request *own = browser_own(browser);
    size_t place = !own->sort ? 0 : own->sort[0] == '-' ? 2 : 1;
    place = (place + (direction > 0 ? 1 : 2)) % COUNT(ORDERS);
    state_remember(browser);
    own->sort = ORDERS[place];
    Pane *pane = browser_pane(browser);
    pane->band = pane->scroll = 0;
    pane->band_moved = true;
    browser_say(browser, "%s",
                !place       ? "The lanes are in their own order."
                : place == 1 ? "The least useful lanes come first."
                             : "The most useful lanes come first.");
}

void timeline_fold(Browser *browser)
{
    const Band *band = pane_band(browser_pane(browser));
    Request *own = browser_own(browser);
    if (!band || band->count)
        return;
    const char *key =
        browser_intern(browser, "%u", browser->session->trace->lanes.at[band->lane].position);
    const Trace *trace = browser->session->trace;
    const Lane *lane = &trace->lanes.at[band->lane];
    bool parent = lane->position + 1 < trace->order.count &&
                  trace->lanes.at[trace->order.at[lane->position + 1]].depth > lane->depth;
    bool folded = list_has(own->fold, text_of(key)), unfolded = list_has(own->unfold, text_of(key));
    /* In turn: with its details, with nothing under it, and as it was. */
    if (folded ||
        (unfolded ? parent : band->fold != '+' && (band->fold || band->kind == BAND_AREA)))
        own->fold = list_toggled(own->fold, key, &browser->arena);
    if (!folded && (unfolded || band->fold == '+'))
        own->unfold = list_toggled(own->unfold, key, &browser->arena);
}
