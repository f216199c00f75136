/* Moving in time: zoom, pan, and from state to state. The window is shared, so most of this works
 * in any pane. */
#include "ui/tui/handlers.h"

static Time anchor(const Browser *browser, Window window)
{
    Cursor cursor = browser->state.cursor;
    return cursor.lane != NO_LANE && cursor.time >= window.from && cursor.time <= window.to
               ? cursor.time
               : window_part(window, 1, 2);
}

/* The cursor keeps its place on the screen. */
void zoom(Browser *browser, int direction)
{
    Window window = state_window(browser), whole = browser->kept.time;
    Time time = anchor(browser, window), before = time - window.from, after = window.to - time;
    if (direction < 0 && !period_is_given(&browser->state.shared.time))
        return;
    state_remember(browser);
    if (direction > 0)
        state_set_window(browser, time - before / 2, time + (after + 1) / 2);
    else if (before + after > (whole.to - whole.from) / 2)
        browser->state.shared.time = (Period){0};
    else
        state_set_window(browser, time - 2 * before, time + 2 * MAX(after, 1));
}

static void shift_window(Browser *browser, Time distance)
{
    Window window = state_window(browser);
    state_set_window(browser, window.from + distance, window.to + distance);
}

void pan(Browser *browser, int direction)
{
    Window window = state_window(browser);
    if (!period_is_given(&browser->state.shared.time))
        return;
    state_remember(browser);
    Time time = anchor(browser, window);
    shift_window(browser, direction * MAX((window.to - window.from) / 4, 1));
    browser->state.cursor.time = time + state_window(browser).from - window.from;
}

void timeline_step(Browser *browser, int columns)
{
    enum { PAN_PARTS = 8 };
    const Pane *pane = browser_pane(browser);
    Window window = state_window(browser), whole = browser->kept.time;
    Time length = window.to - window.from, *time = &browser->state.cursor.time;
    size_t count = MAX(pane->picture.columns, 1), column = pane->column + (size_t)columns;
    Time next = column < count ? window_part(window, 2 * column + 1, 2 * count)
                               : *time + columns * MAX(length / (Time)count, 1);
    *time = CLAMP(next == *time ? next + columns : next, whole.from, whole.to);
    if (*time < window.from || *time >= window_limit(window))
        shift_window(browser, columns * MAX(length / PAN_PARTS, length / (Time)count + 1));
}

static bool row_extent(Browser *browser, Window *extent)
{
    const Pane *pane = browser_focus(browser);
    Arena arena = {0};
    Row row;
    Target target = {0};
    if (pane_row(pane, pane->row, &arena, &row))
        view_open(pane->view, &row, &target);
    arena_free(&arena);
    *extent = (Window){target.time, target.end, false};
    return target.has_time;
}

void fit(Browser *browser, int unused)
{
    (void)unused;
    Time time = browser->state.cursor.time;
    Window extent = {MIN(browser->mark, time), MAX(browser->mark, time), false};
    if (!browser->marked && view_can(browser_focus(browser)->view, VIEW_TIMELINE))
        extent = cursor_extent(browser);
    else if (!browser->marked && !row_extent(browser, &extent))
        extent.to = extent.from;
    if (extent.to <= extent.from) {
        complain(browser, "What is under the cursor has no length.");
        return;
    }
    /* A marked range is taken exactly, since it may be meant for cutting. */
    Time margin = browser->marked ? 0 : (extent.to - extent.from) / 10;
    state_remember(browser);
    state_set_window(browser, extent.from - margin, extent.to + margin);
    browser->marked = false;
}

void whole_trace(Browser *browser, int unused)
{
    (void)unused;
    if (period_is_given(&browser->state.shared.time))
        state_remember(browser);
    browser->state.shared.time = (Period){0};
}

void mark_range(Browser *browser, int unused)
{
    (void)unused;
    browser->marked = !browser->marked;
    browser->mark = browser->state.cursor.time;
    if (browser->marked)
        say(browser,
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
    bool sifts =
        scope->trace->types.at[track->type].kind == KIND_COUNTER || scope_names(&naming, &wanted);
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

void next_state(Browser *browser, int direction)
{
    size_t current;
    const Track *track = cursor_state(browser, &current);
    if (!track)
        return;
    Cursor *cursor = &browser->state.cursor;
    Time start = current == NO_ROW ? cursor->time : state_start(track, current);
    Walk walk = {track,
                 direction > 0 ? series_find(&track->rows, cursor->time + 1)
                               : series_find(&track->rows, start) - 1,
                 direction};
    if (!job_run(browser, JOB_SHOWN, "Searching", walk_to_state, &walk)) {
        say(browser, "Stopped.");
    } else if (walk.row >= track->rows.count) {
        say(browser, "That was the %s on this lane.", direction > 0 ? "last" : "first");
    } else {
        cursor->time = state_start(track, walk.row);
        state_reveal_cursor(browser);
    }
}

/* Of the messages under the cursor, the one whose end on this lane is nearest. */
static bool nearest_message(Browser *browser, Row *nearest)
{
    const Trace *trace = browser->session->trace;
    Cursor cursor = browser->state.cursor;
    Time least = INT64_MAX;
    Row row;
    for (uint64_t ordinal = 0; pane_row(&browser->messages, ordinal, NULL, &row); ordinal++) {
        bool sent =
            cell_as_name(row_holding(&row, HOLDS_LANE)) == trace->lanes.at[cursor.lane].name;
        Time distance =
            llabs((Time)row_holding(&row, sent ? HOLDS_START : HOLDS_END).low - cursor.time);
        if (distance < least || (distance == least && !sent)) {
            least = distance;
            *nearest = row;
        }
    }
    return least < INT64_MAX;
}

void other_end(Browser *browser, int unused)
{
    (void)unused;
    const Trace *trace = browser->session->trace;
    const Pane *focus = browser_focus(browser);
    bool listed = focus->view == views_listing(KIND_MESSAGE) && !focus->request.by;
    Row row;
    if (listed ? !pane_row(focus, focus->row, NULL, &row)
               : !on_timeline(browser) || !nearest_message(browser, &row)) {
        complain(browser, "No message is under the cursor.");
        return;
    }
    bool to_sender =
        on_timeline(browser) && row_lane(&row, HOLDS_PEER_LANE) == browser->state.cursor.lane;
    LaneId lane = row_lane(&row, to_sender ? HOLDS_LANE : HOLDS_PEER_LANE);
    /* A message arrives as its call ends, and it is that call that is wanted. */
    Time time = MAX((Time)row_holding(&row, to_sender ? HOLDS_START : HOLDS_END).low - !to_sender,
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

void cycle_second(Browser *browser, int unused)
{
    (void)unused;
    do
        browser->second_choice =
            views_lower(browser->second_choice) ? browser->second_choice + 1 : 0;
    while (views_lower(browser->second_choice) && !second_view(browser) && !browser->marked);
}

/* --show takes its two words in one order only. */
void toggle_shown(Browser *browser, int toggles_path)
{
    static const char *const SHOWS[2][2] = {{NULL, "path"}, {"events", "events,path"}};
    Request *own = browser_own(browser);
    bool events = list_has(own->show, TEXT("events")) != !toggles_path,
         path = list_has(own->show, TEXT("path")) != (bool)toggles_path;
    own->show = list_of_words(SHOWS[events][path], &browser->lists);
}

void at_cursor(Browser *browser, int unused)
{
    (void)unused;
    browser->state.where_at_cursor = !browser->state.where_at_cursor;
}

void timeline_fold(Browser *browser)
{
    const Band *band = pane_band(browser_pane(browser));
    Request *own = browser_own(browser);
    if (!band || band->count)
        return;
    const char *key = intern(browser, "%u", browser->session->trace->lanes.at[band->lane].position);
    const Trace *trace = browser->session->trace;
    const Lane *lane = &trace->lanes.at[band->lane];
    bool parent = lane->position + 1 < trace->order.count &&
                  trace->lanes.at[trace->order.at[lane->position + 1]].depth > lane->depth;
    bool folded = list_has(own->fold, text_of(key)), unfolded = list_has(own->unfold, text_of(key));
    /* In turn: with its details, with nothing under it, and as it was. */
    if (folded ||
        (unfolded ? parent : band->fold != '+' && (band->fold || band->kind == BAND_AREA)))
        own->fold = list_toggled(own->fold, key, &browser->lists);
    if (!folded && (unfolded || band->fold == '+'))
        own->unfold = list_toggled(own->unfold, key, &browser->lists);
}
