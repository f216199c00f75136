#include "ui/tui/mouse.h"

#include "export/paint.h"
#include "ui/tui/move.h"
#include "ui/tui/open.h"
#include "ui/tui/report_pane.h"
#include "ui/tui/tabs.h"
#include "ui/tui/zoom.h"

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
    if (picture->over_time)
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

static void click_report(Browser *browser, Pane *pane, const Key *key)
{
    Area area = report_pane_area(browser);
    Page page = report_pane_page(browser);
    size_t line =
        is_in(area, key->y) ? page_line_at(&page, key->x, key->y - area.y + pane->top) : NO_LINE;
    page_free(&page);
    if (line != NO_LINE)
        click_row(browser, pane, line);
}

void mouse_handle(Browser *browser, const Key *key)
{
    enum { WHEEL_ROWS = 3 };
    Pane *pane = browser_pane(browser);
    bool over_picture =
        pane_steers_picture(pane) && pane->picture.bands.count && is_in(pane->bands, key->y);
    if (key_is(key, "Click"))
        browser->in_lower = browser_on_timeline(browser) && browser->lower.table &&
                            is_in(browser->lower.rows, key->y);
    pane = browser_focus(browser);
    if (over_picture && (key_is(key, "Click") || browser_on_timeline(browser)))
        click_picture(browser, pane, key);
    if (!key_is(key, "Click") && over_picture && browser_on_timeline(browser))
        zoom_by(browser, key_is(key, "Wheel-Up") ? 1 : -1);
    else if (!key_is(key, "Click"))
        for (int i = 0; i < WHEEL_ROWS; i++)
            move_down(browser, key_is(key, "Wheel-Up") ? -MOVE_STEP : MOVE_STEP);
    else if (key->y == 1)
        tabs_click(browser, key->x);
    else if (pane->view->report && pane->table)
        click_report(browser, pane, key);
    else if (pane_shows_table(pane) && !pane->view->report &&
             is_in((Area){pane->rows.y, browser->table_lines.count}, key->y))
        click_row(browser, pane, pane->top + browser->table_lines.at[key->y - pane->rows.y]);
}

void mouse_toggle(Browser *browser, int unused)
{
    (void)unused;
    screen_use_mouse(browser->screen, browser->mouse = !browser->mouse);
    browser_say(browser, "The mouse is %s.", browser->mouse ? "on" : "off");
}
