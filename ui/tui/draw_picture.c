#include "ui/tui/draw_picture.h"

#include "export/paint.h"
#include "export/prose.h"
#include "ui/tui/chart.h"
#include "ui/tui/draw_table.h"

#include <math.h>

static size_t x_of_time(const Pane *pane, Time time)
{
    return paint_column_x(
        &pane->picture, window_part_at(pane->scope.selection.window, time, pane->picture.columns));
}

static size_t y_of_band(const Pane *pane, size_t index)
{
    return pane->bands.y + paint_band_row(&pane->picture, index);
}

static void draw_strip(Browser *browser, const Pane *pane, size_t y)
{
    Canvas *canvas = &browser->canvas;
    const UsefulStrip *strip = &browser->strip;
    Window whole = browser->kept.time, window = pane->scope.selection.window;
    size_t columns = strip->shares.count;
    bool zoomed = window.from > whole.from || window.to < whole.to;
    if (columns != pane->picture.columns || !pane->picture.bands.count)
        return;
    size_t first = window_part_at(whole, window.from, columns),
           last = window_part_at(whole, MAX(window.to - 1, window.from), columns);
    canvas_text(canvas, 1, y, pane->picture.gutter - MIN(pane->picture.gutter, 2),
                strip->known ? TEXT("useful") : TEXT("run"), WITH(DIM));
    for (size_t column = 0; column < columns; column++) {
        uint32_t glyph = strip->known
                             ? U'▁' + (uint32_t)lroundf(CLAMP(strip->shares.at[column], 0, 1) * 6)
                             : U'─';
        canvas_put(canvas, pane->picture.gutter + column, y, glyph,
                   column >= first && column <= last && zoomed ? (Style){ACCENT, 0, 0} : WITH(DIM));
    }
    if (zoomed) {
        canvas_put(canvas, pane->picture.gutter + first - (first > 0), y, '[', WITH(BOLD));
        canvas_put(canvas, pane->picture.gutter + last + (last + 1 < columns), y, ']', WITH(BOLD));
    }
}

/* Keeps the cell's colour, with ink that shows on it. */
static void put_over(Canvas *canvas, size_t x, size_t y, uint32_t character)
{
    const Glyph *glyph = canvas_at(canvas, x, y);
    if (!glyph)
        return;
    Colour paper = glyph->character == U'▀' ? glyph->style.ink : glyph->style.paper;
    canvas_put(
        canvas, x, y, character,
        (Style){!paper ? 0 : HAS_COLOUR | (colour_is_light(paper) ? 0 : 0xffffff), paper, BOLD});
}

static void draw_rule(Canvas *canvas, const Pane *pane, size_t x, uint32_t head)
{
    /* The head must not hide a digit of the axis. */
    const Glyph *tick = canvas_at(canvas, x, pane->bands.y - 1);
    if (tick && tick->character > ' ' && tick->character <= '~')
        canvas_put(canvas, x, pane->bands.y - 1, tick->character, WITH(REVERSE));
    else
        put_over(canvas, x, pane->bands.y - 1, head);
    for (size_t y = pane->bands.y; y < pane->bands.y + pane->bands.height; y++) {
        const Glyph *glyph = canvas_at(canvas, x, y);
        if (glyph && glyph->character == ' ')
            put_over(canvas, x, y, U'│');
    }
}

static void draw_message_end(Canvas *canvas, const Pane *pane, Cell lane, Cell time, uint32_t mark)
{
    const Picture *picture = &pane->picture;
    Window window = pane->scope.selection.window;
    for (size_t i = 0;
         i < picture->bands.count && (Time)time.low >= window.from && (Time)time.low <= window.to;
         i++) {
        if (picture->trace->lanes.at[picture->bands.at[i].lane].name == cell_as_name(lane)) {
            put_over(canvas, x_of_time(pane, (Time)time.low), y_of_band(pane, i), mark);
            return;
        }
    }
}

static void draw_messages(Browser *browser, const Pane *pane)
{
    Row row;
    for (uint64_t ordinal = 0; pane_row(&browser->messages, ordinal, NULL, &row); ordinal++) {
        draw_message_end(&browser->canvas, pane, row_holding(&row, HOLDS_LANE),
                         row_holding(&row, HOLDS_START), U'▸');
        draw_message_end(&browser->canvas, pane, row_holding(&row, HOLDS_PEER_LANE),
                         row_holding(&row, HOLDS_END), U'◂');
    }
}

static void draw_lower(Browser *browser, Area area)
{
    Canvas *canvas = &browser->canvas;
    const Trace *trace = browser->session->trace;
    Pane *pane = &browser->lower;
    if (!area.height || !pane->table)
        return;
    Arena arena = {0};
    Window window = pane->scope.selection.window;
    Text who = pane->view->lower.all_lanes || browser->marked
                   ? TEXT("the selected lanes")
                   : lane_title(trace, browser->state.cursor.lane, &arena);
    Style style = browser->in_lower ? (Style){ACCENT, 0, BOLD} : WITH(BOLD);
    canvas_fill(canvas, 0, area.y, canvas->display.width, U'─', WITH(DIM));
    size_t x = canvas_format(canvas, 1, area.y, style, " %s: %.*s ", pane->view->title, SHOWN(who));
    if (window.to - window.from <= 1)
        canvas_format(canvas, x, area.y, WITH(DIM), "at the cursor ");
    else
        canvas_format(canvas, x, area.y, WITH(DIM), "over the %s %s ",
                      units_time(window.to - window.from, trace->decimals).text,
                      browser->marked                         ? "marked"
                      : pane->view->lower.span == SPAN_WINDOW ? "of the window"
                                                              : "under the cursor");
    draw_table(browser, pane, (Area){area.y + 1, area.height - 1}, browser->in_lower);
    arena_free(&arena);
}

static void draw_cursor(Browser *browser, const Pane *pane)
{
    Canvas *canvas = &browser->canvas;
    const Picture *picture = &pane->picture;
    size_t index = pane->band - picture->scroll, x = paint_column_x(picture, pane->column),
           y = y_of_band(pane, index);
    size_t width = paint_column_x(picture, pane->column + 1) - x;
    if (browser_on_timeline(browser)) {
        Window window = pane->scope.selection.window;
        if (browser->marked && browser->mark >= window.from && browser->mark <= window.to)
            draw_rule(canvas, pane, x_of_time(pane, browser->mark), U'▾');
        size_t mark =
            browser->marked ? x_of_time(pane, CLAMP(browser->mark, window.from, window.to)) : x;
        canvas_emphasise(canvas, MIN(mark, x), pane->bands.y - 1,
                         browser->marked ? MAX(mark, x) - MIN(mark, x) + 1 : 0, REVERSE);
        draw_rule(canvas, pane, x, U'▼');
        draw_messages(browser, pane);
    }
    if (picture->halved) {
        canvas_fill(canvas, 0, y, picture->gutter, ' ', PLAIN);
        canvas_text(canvas, 1, y, picture->gutter - MIN(picture->gutter, 2),
                    picture->bands.at[index].label, PLAIN);
    }
    canvas_emphasise(canvas, 0, y, picture->gutter - MIN(picture->gutter, 1), REVERSE);
    put_over(canvas, x + (width - 1) / 2, y, !picture->halved ? U'◆' : index % 2 ? U'▼' : U'▲');
}

static bool table_has_note(const Pane *pane)
{
    return pane_shows_table(pane) && pane->table->notes.count &&
           text_is(pane->table->notes.at[0], pane->picture.note.at);
}

void draw_picture(Browser *browser, Pane *pane, const PaneAreas *areas)
{
    Canvas *canvas = &browser->canvas;
    const Picture *picture = &pane->picture;
    if (!areas->picture.height || !pane->pictured)
        return;
    pane->bands =
        (Area){areas->picture.y + 1, areas->legend.y - MIN(areas->legend.y, areas->picture.y + 1)};
    paint_axis(canvas, areas->picture.y, picture);
    paint_bands(canvas, pane->bands.y, areas->picture.height - 1, picture);
    size_t noted = picture->note.size && areas->legend.height && !table_has_note(pane);
    size_t used = paint_legend(canvas, areas->legend.y, areas->legend.height - noted, picture);
    if (noted)
        prose_wrap(canvas, 1, areas->legend.y + used, areas->legend.y + areas->legend.height,
                   picture->note, WITH(DIM));
    if (pane_band(pane) && !pane_shows_table(pane) &&
        (browser_on_timeline(browser) ||
         ((pane->view->inspect || picture->of_rows) && !chart_draw_cursor(canvas, pane))))
        draw_cursor(browser, pane);
    if (areas->strip_rows)
        draw_strip(browser, pane, HEADER_ROWS);
    draw_lower(browser, areas->lower);
}
