#include "ui/tui/chart.h"

#include "export/ink.h"
#include "export/paint.h"
#include "ui/tui/state.h"

#include <math.h>

void chart_follow_rows(Pane *pane)
{
    if (pane->band_moved && pane->picture.of_rows && pane_steers_picture(pane))
        pane->row = pane->band;
    pane->band_moved = false;
    if (!pane->picture.of_rows || !pane->table)
        return;
    size_t shown = MAX(pane->picture.bands.count, 1);
    pane->band = MIN(pane->row, MAX(pane->table->count, 1) - 1);
    pane->scroll = CLAMP(pane->scroll, pane->band + 1 - MIN(pane->band + 1, shown), pane->band);
}

void chart_place_cursor(const Browser *browser, Pane *pane)
{
    const Picture *picture = &pane->picture;
    Window window = pane->scope.selection.window;
    size_t columns = MAX(picture->columns, 1);
    if (!pane->placed && pane->pictured && pane_shows_picture(pane)) {
        pane->band = pane->sought || picture->of_rows ? pane->band : picture->first_band;
        pane->column = picture->first_column;
        pane->placed = true;
        pane->sought = 0;
    }
    Time time = browser->state.cursor.time;
    if (picture->over_time)
        pane->column = time > window.from && time <= window.to
                           ? window_part_at(window, time, columns)
                           : columns / 2;
    pane->band =
        CLAMP(pane->band, picture->scroll, picture->scroll + MAX(picture->bands.count, 1) - 1);
    pane->column = MIN(pane->column, columns - 1);
}

void chart_step(Browser *browser, int direction)
{
    Pane *pane = browser_pane(browser);
    const Picture *picture = &pane->picture;
    const Band *band = pane_band(pane);
    const Box *box = band ? picture_box_near(picture, band, pane->column) : NULL;
    if (box) {
        if (direction > 0 ? box + 1 < band->boxes + band->box_count : box > band->boxes)
            pane->column = (size_t)lround(box[direction].from * (double)picture->columns);
        return;
    }
    size_t step = band && band->kind == BAND_HEAT ? 1 : MAX(picture->grain, 1);
    if (direction > 0 ? pane->column + step < picture->columns : pane->column >= step)
        pane->column += step * (size_t)direction;
    if (picture->over_time)
        browser->state.cursor.time =
            window_part(pane->scope.selection.window, 2 * pane->column + 1, 2 * picture->columns);
}

void chart_zoom(Browser *browser, int direction)
{
    Pane *pane = browser_pane(browser);
    Arena arena = {0};
    if (direction && (!pane_steers_picture(pane) || !pane_band(pane))) {
        browser_complain(browser, "Zoom in the picture: press p.");
        return;
    }
    const char *range =
        direction ? pane->view->zoom(&pane->picture, pane->column, direction, &arena, &pane->sought)
                  : NULL;
    if (range || browser_own(browser)->durations)
        state_remember(browser);
    browser_own(browser)->durations = range ? browser_intern(browser, "%s", range) : NULL;
    arena_free(&arena);
}

static void invert(Canvas *canvas, size_t from, size_t to, size_t y)
{
    for (Glyph *glyph; from < to && (glyph = canvas_at(canvas, from, y)); from++)
        glyph->style = WITH(REVERSE | BOLD);
}

bool chart_draw_cursor(Canvas *canvas, const Pane *pane)
{
    const Picture *picture = &pane->picture;
    const Band *band = pane_band(pane);
    const Box *box = picture_box_near(picture, band, pane->column);
    size_t y = pane->bands.y + paint_band_row(picture, pane->band - picture->scroll),
           from = paint_column_x(picture, pane->column),
           to = paint_column_x(picture, pane->column + 1),
           label = y + paint_label_row(picture, band);
    if (picture->halved || canvas->plot.width)
        return false;
    canvas_emphasise(canvas, 0, label, picture->gutter - MIN(picture->gutter, 1), REVERSE);
    if (band->kind == BAND_BAR && (picture->gutter || !box))
        return true;
    if (box) {
        from = paint_column_x(picture, (size_t)lround(box->from * (double)picture->columns));
        to = paint_column_x(picture, (size_t)lround(box->to * (double)picture->columns));
        invert(canvas, from, to, y);
        return true;
    }
    size_t middle = from + (to - from - 1) / 2;
    const Glyph *glyph = canvas_at(canvas, middle, y + (band->height - 1) / 2);
    if (band->kind == BAND_HEAT && glyph && band->cell_texts &&
        band->cell_texts[pane->column].size) {
        invert(canvas, from, to, y + (band->height - 1) / 2);
    } else if (glyph) {
        Colour paper = glyph->character == U'█' ? glyph->style.ink : glyph->style.paper;
        canvas_put(canvas, middle, y + (band->height - 1) / 2, U'◆',
                   paper ? ink_on(paper) : WITH(BOLD));
    }
    return true;
}
