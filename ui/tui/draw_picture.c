#include "ui/tui/draw_picture.h"

#include "export/ink.h"
#include "export/paint.h"
#include "export/paint_arrows.h"
#include "export/paint_lane.h"
#include "export/pixels.h"
#include "export/prose.h"
#include "trace/symbol.h"
#include "ui/tui/chart.h"
#include "ui/tui/draw_table.h"
#include "ui/tui/lower.h"
#include "views/timeline/arrows.h"

#include <math.h>

static size_t x_of_time(const Pane *pane, Time time)
{
    return paint_column_x(
        &pane->picture, window_part_at(pane->scope.selection.window, time, pane->picture.columns));
}

static size_t y_of_band(const Pane *pane, size_t index)
{
    const Band *band = &pane->picture.bands.at[index];
    return pane->bands.y + paint_band_row(&pane->picture, index) +
           (band->slices ? paint_lane_middle(band) : 0);
}

/* A column that rises from row `y`. */
static void draw_share(Canvas *canvas, size_t x, size_t y, size_t rows, float share, Style style)
{
    size_t eighths = 1 + (size_t)lroundf(CLAMP(share, 0, 1) * (float)(8 * rows - 2));
    for (size_t row = 0; 8 * row < eighths; row++)
        canvas_put(canvas, x, y - row, U'▀' + (uint32_t)MIN(eighths - 8 * row, 8), style);
}

/* The strip is not to outshine the lanes. */
static Style strip_style(const Canvas *canvas, bool in_window)
{
    enum { GREY = HAS_COLOUR | 0x8a8a8a };
    if (canvas->display.colours < 256)
        return in_window ? (Style){ACCENT, 0, 0} : WITH(DIM);
    return (Style){in_window ? ink_tint(canvas, ACCENT, 0.8) : ink_tint(canvas, GREY, 0.5), 0, 0};
}

static void draw_strip(Browser *browser, const Pane *pane, size_t rows)
{
    Canvas *canvas = &browser->canvas;
    size_t y = HEADER_ROWS + rows - 1;
    const UsefulStrip *strip = &browser->strip;
    Window whole = browser->kept.time, window = pane->scope.selection.window;
    size_t columns = strip->shares.count;
    bool zoomed = window.from > whole.from || window.to < whole.to;
    if (columns != picture_cells(&pane->picture) || !pane->picture.bands.count)
        return;
    size_t first = window_part_at(whole, window.from, columns),
           last = window_part_at(whole, MAX(window.to - 1, window.from), columns);
    canvas_text(canvas, 1, y, pane->picture.gutter - MIN(pane->picture.gutter, 2),
                pane->picture.gutter > sizeof "whole run" ? TEXT("whole run") : TEXT("run"),
                WITH(DIM));
    for (size_t column = 0; column < columns; column++) {
        Style style = strip_style(canvas, column >= first && column <= last && zoomed);
        size_t x = pane->picture.gutter + column;
        if (strip->known)
            draw_share(canvas, x, y, rows, strip->shares.at[column], style);
        else
            canvas_put(canvas, x, y, U'─', style);
    }
    if (zoomed) {
        canvas_put(canvas, pane->picture.gutter + first - (first > 0), y, '[', WITH(BOLD));
        canvas_put(canvas, pane->picture.gutter + last + (last + 1 < columns), y, ']', WITH(BOLD));
    }
}

static bool has_letter(const Canvas *canvas, size_t x, size_t y)
{
    const Glyph *glyph = canvas_at(canvas, x, y);
    return glyph && glyph->character > ' ' && glyph->character <= '~';
}

static bool is_in_words(const Canvas *canvas, size_t x, size_t y)
{
    return has_letter(canvas, x, y) ||
           (has_letter(canvas, x - 1, y) && has_letter(canvas, x + 1, y));
}

/* It hides neither a digit of the axis nor anything of the lanes. */
static void draw_rule(Canvas *canvas, const Pane *pane, size_t column, bool is_cursor)
{
    size_t x = paint_column_x(&pane->picture, column);
    if (is_in_words(canvas, x, pane->bands.y - 1))
        canvas_at(canvas, x, pane->bands.y - 1)->style = WITH(REVERSE);
    else
        paint_over(canvas, x, pane->bands.y - 1, is_cursor ? U'▼' : U'▾');
    if (canvas->plot.width) {
        pixels_paint_rule(canvas, &pane->picture, column, is_cursor);
        return;
    }
    for (size_t y = pane->bands.y; y < pane->bands.y + pane->bands.height; y++) {
        const Glyph *glyph = canvas_at(canvas, x, y);
        if (glyph && paint_is_blank(glyph) && !is_in_words(canvas, x, y))
            paint_over(canvas, x, y, U'│');
    }
}

static void find_cursor_arrows(Browser *browser, Pane *pane)
{
    Row row;
    pane->picture.cursor_arrows.count = 0;
    for (uint64_t ordinal = 0; pane_row(&browser->messages, ordinal, NULL, &row); ordinal++) {
        const Partition *partition = &row.table->partitions.at[row_partition(row.id)];
        arrows_add_for_cursor(&pane->picture, pane->scope.selection.window, partition->track,
                              partition_item(partition, row_position(row.id)));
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
    LowerBurst burst = lower_burst(browser);
    if (burst.phase && !pane->request.type)
        canvas_format(canvas, x, area.y, WITH(DIM), "at the cursor, in the phase %s%s ",
                      symbol_shown(trace, burst.phase, &arena).at,
                      burst.shows_next_call ? ", which ends in this call" : "");
    else if (window.to - window.from <= 1)
        canvas_format(canvas, x, area.y, WITH(DIM), "at the cursor ");
    else
        canvas_format(canvas, x, area.y, WITH(DIM), "over the %s %s ",
                      units_time(window.to - window.from, trace->decimals).text,
                      browser->marked                         ? "marked"
                      : pane->view->lower.span == SPAN_WINDOW ? "of the window"
                                                              : "under the cursor");
    if (pane->table->count || pane->view->lower.span != SPAN_TICK)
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
            draw_rule(canvas, pane, window_part_at(window, browser->mark, picture->columns), false);
        size_t mark =
            browser->marked ? x_of_time(pane, CLAMP(browser->mark, window.from, window.to)) : x;
        canvas_emphasise(canvas, MIN(mark, x), pane->bands.y - 1,
                         browser->marked ? MAX(mark, x) - MIN(mark, x) + 1 : 0, REVERSE);
        draw_rule(canvas, pane, pane->column, true);
        if (!canvas->plot.width)
            paint_arrows(canvas, pane->bands.y, picture, &picture->cursor_arrows, true);
    }
    if (picture->halved) {
        canvas_fill(canvas, 0, y, picture->gutter, ' ', PLAIN);
        paint_label(canvas, y, 1, picture, &picture->bands.at[index]);
    }
    size_t label = pane->bands.y + paint_band_row(picture, index) +
                   paint_label_row(picture, &picture->bands.at[index]);
    for (size_t i = 0; i + 1 < picture->gutter && canvas_at(canvas, i, label); i++)
        canvas_at(canvas, i, label)->style = WITH(REVERSE);
    if (canvas->plot.width)
        pixels_paint_cursor(canvas, picture, index, pane->column);
    else
        paint_over(canvas, x + (width - MIN(width, 1)) / 2, y,
                   !picture->halved ? U'◆'
                   : index % 2      ? U'▼'
                                    : U'▲');
}

static bool table_has_note(const Pane *pane)
{
    for (size_t i = 0; pane_shows_table(pane) && i < pane->table->notes.count; i++)
        if (text_equal(pane->table->notes.at[i], pane->picture.note))
            return true;
    return false;
}

void draw_picture(Browser *browser, Pane *pane, const PaneAreas *areas)
{
    Canvas *canvas = &browser->canvas;
    const Picture *picture = &pane->picture;
    if (!areas->picture.height || !pane->pictured)
        return;
    pane->bands =
        (Area){areas->picture.y + 1, areas->legend.y - MIN(areas->legend.y, areas->picture.y + 1)};
    if (browser_on_timeline(browser) && picture->bands.count)
        find_cursor_arrows(browser, pane);
    paint_axis(canvas, areas->picture.y, picture);
    paint_bands(canvas, pane->bands.y, areas->picture.height - 1, picture);
    size_t noted = picture->note.size && areas->legend.height > (picture->legend.count > 0) &&
                   !table_has_note(pane);
    size_t used = paint_legend(canvas, areas->legend.y, areas->legend.height - noted, picture);
    if (noted)
        prose_wrap(canvas, 1, areas->legend.y + used, areas->legend.y + areas->legend.height,
                   picture->note, WITH(DIM));
    if (pane_band(pane) && !pane_shows_table(pane) &&
        (browser_on_timeline(browser) ||
         ((pane->view->inspect || picture->of_rows) && !chart_draw_cursor(canvas, pane))))
        draw_cursor(browser, pane);
    if (areas->strip_rows)
        draw_strip(browser, pane, areas->strip_rows);
    draw_lower(browser, areas->lower);
}
