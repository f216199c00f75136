/* Moving in a pane and between panes. */
#include "export/paint.h"
#include "table/order.h"
#include "ui/tui/handlers.h"
#include "views/band.h"

static uint64_t moved(uint64_t place, uint64_t count, size_t page, int how)
{
    uint64_t distance = abs(how) == STEP  ? 1
                        : abs(how) == END ? count
                                          : MAX(abs(how) == PAGE ? page : page / 2, 1);
    return how < 0 ? place - MIN(place, distance) : MIN(place + distance, count - MIN(count, 1));
}

static bool steers_picture(const Pane *pane)
{
    return pane_shows_picture(pane) && !pane_shows_table(pane);
}

void move_cursor_to_row(Browser *browser)
{
    Pane *pane = browser_pane(browser);
    Arena arena = {0};
    Row row;
    Target target = {0};
    pane->followed = browser->state.cursor;
    if (browser->in_second || !refresh_panes(browser, false) ||
        !pane_row(pane, pane->row, &arena, &row) || !pane->table->kind->find)
        return;
    view_open(pane->view, &row, &target);
    if (target.has_lane && target.has_time)
        pane->followed = browser->state.cursor = (Cursor){target.lane, target.time, -1};
    arena_free(&arena);
}

static void move_band(Pane *pane, size_t band)
{
    size_t shown = MAX(pane->picture.bands.count, 1);
    pane->band = band;
    pane->band_moved = true;
    pane->scroll = CLAMP(pane->scroll, band + 1 - MIN(band + 1, shown), band);
}

static void move_in_report(Pane *pane, int how)
{
    const Report *report = pane->view->report(pane->table);
    do
        pane->row = moved(pane->row, report->lines.count, pane->rows.height, how);
    while (abs(how) == STEP && pane->row && pane->row + 1 < report->lines.count &&
           report->lines.at[pane->row].kind == LINE_HEADING);
}

void move_down(Browser *browser, int how)
{
    Pane *pane = browser_focus(browser);
    if (steers_picture(pane)) {
        move_band(pane, moved(pane->band, pane->picture.all_bands, pane->picture.bands.count, how));
    } else if (pane->table && pane->view->report) {
        move_in_report(pane, how);
    } else if (pane->table) {
        if (abs(how) != STEP)
            pane->top = moved(pane->top, pane->table->count, pane->rows.height, how);
        pane->row = moved(pane->row, pane->table->count, pane->rows.height, how);
        move_cursor_to_row(browser);
    }
}

/* Boxes of a flame graph are passed whole. */
static void move_column(Pane *pane, int how)
{
    const Band *band = pane_band(pane);
    size_t from = pane->column, count = pane->picture.columns;
    do
        pane->column = moved(pane->column, count, 1, how);
    while (band && band->names && pane->column && pane->column + 1 < count &&
           !(band->marks[pane->column] & MARK_START));
    if (band && band->names && !(band->marks[pane->column] & MARK_START))
        pane->column = from;
}

void move_right(Browser *browser, int how)
{
    Pane *pane = browser_focus(browser);
    if (view_can(pane->view, VIEW_TIMELINE))
        timeline_step(browser, how);
    else if (steers_picture(pane))
        move_column(pane, how);
    else
        pane->first_column = moved(pane->first_column, pane->layout.count, 1, how);
}

void show_details(Browser *browser, int unused)
{
    (void)unused;
    Pane *pane = browser_focus(browser);
    Row row;
    if (!pane_row(pane, pane->row, &browser->panel.arena, &row))
        return;
    Buffer text = {0};
    report_add(&browser->panel, LINE_HEADING, "", "%s, row %s", pane->view->title,
               units_count(pane->row + 1).text);
    for (size_t i = 0; i < pane->table->width; i++) {
        const Column *column = &pane->table->columns[i];
        text.count = 0;
        cell_add_readable(&text, row.cells[i], column->unit, pane->table->trace);
        if (column->unit >= UNIT_INSTANT && row.cells[i].tag) {
            buffer_string(&text, "   (");
            cell_add_exact(&text, row.cells[i]);
            buffer_byte(&text, ')');
        }
        if (text.count)
            report_add(&browser->panel, LINE_FACT, column->name, "%s", "")->text =
                text_keep(&browser->panel.arena, buffer_text(&text));
    }
    if (pane->view->detail && (pane->view->groups || !pane->request.by))
        pane->view->detail(&row, &browser->panel);
    buffer_free(&text);
}

void open_row(Browser *browser, int unused)
{
    Pane *pane = browser_focus(browser);
    Arena arena = {0};
    Spot spot;
    Row row;
    if (inspect_cursor(pane, &arena, &spot) || !pane->built)
        ;
    else if (view_can(pane->view, VIEW_TIMELINE) && pane_band(pane))
        spot.target =
            band_target(pane_band(pane), &pane->scope, browser->state.cursor.time, &arena);
    else if (pane->view->report && pane->table)
        spot.target = pane->view->report(pane->table)->lines.at[pane->row].target;
    else if (pane_shows_table(pane) && pane_row(pane, pane->row, &arena, &row))
        view_open(pane->view, &row, &spot.target);
    if (spot.target.view)
        state_follow(browser, &spot.target);
    else if (view_can(pane->view, VIEW_TIMELINE))
        timeline_fold(browser);
    else if (pane_shows_table(pane))
        show_details(browser, unused);
    arena_free(&arena);
}

typedef struct {
    Pane *pane;
    bool backwards, found;
    Error *error;
} Search;

static void search_pane(Browser *browser, void *context)
{
    Search *search = context;
    Pane *pane = search->pane;
    if (on_timeline(browser) && !browser->in_second) {
        const Request *timeline = &browser_pane(browser)->scope.request;
        Request request = request_lanes(timeline);
        request.type = timeline->type;
        pane_build(pane, browser->session, &request, false);
        pane_follow(pane, browser->state.cursor);
    }
    Table *table = pane->table;
    if (!table)
        return;
    ColumnSet columns = 0;
    for (size_t i = 0; i < pane->layout.count; i++)
        columns |= table->columns[pane->layout.columns[i].index].unit == UNIT_TEXT
                       ? column_bit(pane->layout.columns[i].index)
                       : 0;
    Text sought = text_of(browser->search);
    Expression *condition =
        expression_is_meant(sought, &table->vocabulary)
            ? expression_condition(sought, &table->vocabulary, search->error)
            : expression_matching(sought, columns, false, &table->vocabulary, search->error);
    pane_scroll(pane, pane->rows.height);
    uint64_t row = pane->row;
    search->found = condition && order_search(table, condition, search->backwards, &row);
    search->found = condition && expression_check(condition, search->error) && search->found &&
                    !work_stopped(table->work);
    expression_free(condition);
    pane->row = search->found ? row : pane->row;
    if (search->found && (pane->row < pane->top || pane->row >= pane->top + pane->rows.height))
        pane->top = pane->row - MIN(pane->row, pane->rows.height / 3);
    pane_scroll(pane, pane->rows.height);
    pane_fetch(pane, MAX(pane->rows.height, 1));
}

/* On the timeline it is the states that are searched. */
void search_from(Browser *browser, bool backwards, Error *error)
{
    Pane states = {.view = views_listing(KIND_STATE)}, *focus = browser_focus(browser);
    Search search = {view_can(focus->view, VIEW_TIMELINE) ? &states : focus, backwards, false,
                     error};
    bool finished = false;
    if (focus->view->report || (focus->table && !pane_shows_table(focus)))
        error_set(error, ERROR_USAGE, "Search works in tables and on the timeline.");
    else if (job_run(browser, is_typing(browser) ? JOB_GIVES_WAY : JOB_SHOWN, "Searching",
                     search_pane, &search))
        finished = true;
    else if (!search.found && !is_typing(browser))
        say(browser, "Stopped.");
    if (finished && !search.found && !error->kind)
        error_set(error, ERROR_USAGE, "Nothing matches '%s'.", browser->search);
    Row row;
    Target target;
    if (search.found && pane_row(&states, states.row, &states.text, &row)) {
        view_open(states.view, &row, &target);
        browser->state.cursor = (Cursor){target.lane, target.time, -1};
        state_reveal_cursor(browser);
    } else if (search.found) {
        move_cursor_to_row(browser);
    }
    pane_free(&states);
}

void search_again(Browser *browser, int direction)
{
    Error error = {0};
    if (browser->search)
        search_from(browser, direction < 0, &error);
    if (!browser->search || error.kind)
        complain(browser, browser->search ? error.message : "Press / to say what to search for.");
}

void next_pane(Browser *browser, int direction)
{
    if (on_timeline(browser) && browser->second.table && browser->in_second == (direction < 0)) {
        browser->in_second = direction > 0;
        return;
    }
    size_t count = browser->tabs.count, tab = 0;
    while (tab + 1 < count && browser->tabs.at[tab] != browser->state.view)
        tab++;
    state_show(browser, browser->tabs.at[(tab + (direction > 0 ? 1 : count - 1)) % count]);
}

void choose_tab(Browser *browser, int tab)
{
    if (tab == TAB_COUNT - 1 && browser->tabs.count > TAB_COUNT)
        ask(browser, ASK_PANE);
    else if (tab >= 0 && (size_t)tab < browser->tabs.count)
        state_show(browser, browser->tabs.at[tab]);
}

void go_back(Browser *browser, int quits)
{
    if (browser->marked && !quits)
        browser->marked = false;
    else if (browser->in_second && !quits)
        browser->in_second = false;
    else if (browser->back.count)
        state_step(browser, &browser->back, NULL);
    else
        browser->quit = quits;
}

void quit(Browser *browser, int unused)
{
    (void)unused;
    browser->quit = true;
}

static bool is_in(Area area, size_t y)
{
    return y >= area.y && y - area.y < area.height;
}

static void click_picture(Browser *browser, Pane *pane, const Key *key)
{
    const Picture *picture = &pane->picture;
    size_t band = 0;
    while (band + 1 < picture->bands.count &&
           pane->bands.y + paint_band_row(picture, band) + picture->bands.at[band].height <= key->y)
        band++;
    move_band(pane, picture->scroll + band);
    if (key->x < picture->gutter || !picture->columns)
        return;
    for (pane->column = 0; pane->column + 1 < picture->columns &&
                           paint_column_x(picture, pane->column + 1) <= key->x;)
        pane->column++;
    if (on_timeline(browser))
        browser->state.cursor.time =
            window_part(pane->scope.selection.window, 2 * pane->column + 1, 2 * picture->columns);
}

/* A click on what is already chosen opens it. */
static void click_row(Browser *browser, Pane *pane, uint64_t row)
{
    bool again = pane->row == row;
    pane->row = row;
    if (again)
        open_row(browser, 0);
    else if (!pane->view->report)
        move_cursor_to_row(browser);
}

void move_mouse(Browser *browser, const Key *key)
{
    enum { WHEEL_ROWS = 3 };
    Pane *pane = browser_pane(browser);
    bool over_picture =
        steers_picture(pane) && pane->picture.bands.count && is_in(pane->bands, key->y);
    if (key_is(key, "Click"))
        browser->in_second =
            on_timeline(browser) && browser->second.table && is_in(browser->second.rows, key->y);
    pane = browser_focus(browser);
    if (over_picture && (key_is(key, "Click") || on_timeline(browser)))
        click_picture(browser, pane, key);
    if (!key_is(key, "Click") && over_picture && on_timeline(browser))
        zoom(browser, key_is(key, "Wheel-Up") ? 1 : -1);
    else if (!key_is(key, "Click"))
        for (int i = 0; i < WHEEL_ROWS; i++)
            move_down(browser, key_is(key, "Wheel-Up") ? -STEP : STEP);
    else if (key->y == 1)
        choose_tab(browser, (int)MIN(tab_at(browser, key->x), MOST_VIEWS));
    else if (pane->view->report && key->y >= HEADER_ROWS && key->y < browser->report_rows.count)
        click_row(browser, pane, browser->report_rows.at[key->y]);
    else if (pane_shows_table(pane) && !pane->view->report && is_in(pane->rows, key->y))
        click_row(browser, pane, pane->top + key->y - pane->rows.y);
}
