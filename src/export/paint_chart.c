#include "export/paint_chart.h"

#include "base/utf8.h"
#include "export/ink.h"

#include <math.h>

enum { NARROWEST_LABEL = 3, NARROWEST_WRAPPED = 6, NOTE_CELLS = 10 };

static size_t x_at(Plot plot, double place)
{
    return plot.x + (size_t)lround(CLAMP(place, 0, 1) * (double)plot.width);
}

static size_t x_of_column(Plot plot, const Picture *picture, size_t column)
{
    return plot.x + column * plot.width / picture->columns;
}

static void fill(Canvas *canvas, Plot plot, uint32_t character, Style style)
{
    for (size_t row = 0; row < plot.height; row++)
        canvas_fill(canvas, plot.x, plot.y + row, plot.width, character, style);
}

/* Removes and returns the words of a name that fit, or all of it if the first does not. */
static Text take_piece(Text *name, size_t width)
{
    Text rest = *name, ahead = rest;
    const char *gap = NULL;
    for (size_t used = 0; rest.size; rest = ahead) {
        uint32_t character = utf8_take(&ahead);
        used += utf8_character_width(utf8_harmless(character));
        if (used > width && rest.at > name->at)
            break;
        if (character < 0x80 && strchr(" _:,<(", (int)character))
            gap = ahead.at;
    }
    Text piece = rest.size && gap ? text_between(name->at, gap) : *name;
    *name = text_after(*name, piece.size);
    return piece;
}

static void paint_box_texts(Canvas *canvas, Plot room, const Box *box, Style style)
{
    size_t y = room.y, end = room.y + (room.width < NARROWEST_WRAPPED ? 1 : room.height);
    for (Text rest = box->label; rest.size && y < end; y++)
        canvas_text(canvas, room.x, y, room.width,
                    y + 1 < end ? take_piece(&rest, room.width) : rest, style);
    for (size_t i = 0; i < COUNT(box->details) && y < end; i++)
        if (box->details[i].size && utf8_width(box->details[i]) <= room.width)
            canvas_text(canvas, room.x, y++, room.width, box->details[i], style);
}

/* A thin line in the background's colour, under the blanks of a row. */
static void rule_off(Canvas *canvas, size_t x, size_t y, size_t width)
{
    for (Glyph *glyph;
         canvas->display.colours >= 256 && width-- && (glyph = canvas_at(canvas, x++, y));)
        if (glyph->character == ' ' && glyph->style.paper)
            glyph->style = (Style){ink_tint(canvas, 0, 0), glyph->style.paper, UNDERLINE};
}

/* A frame takes whole cells, and has a border on its left. */
static void paint_frame(Canvas *canvas, Plot plot, const Box *box)
{
    size_t x = x_at(plot, box->from), width = x_at(plot, box->to) - x;
    Colour paper = ink_tint(canvas, box->colour, 1);
    Style style = ink_on(paper);
    fill(canvas, (Plot){x, plot.y, width, plot.height}, canvas->display.colours ? ' ' : '.', style);
    fill(canvas, (Plot){x, plot.y, MIN(width, 1), plot.height}, U'▏',
         (Style){ink_tint(canvas, paper, 0), paper, 0});
    if (width > NARROWEST_LABEL)
        paint_box_texts(canvas, (Plot){x + 1, plot.y, width - 1, plot.height}, box, style);
}

/* A part of a stacked bar begins on an eighth of a cell, if it is the first to begin in that cell.
 */
static void paint_part(Canvas *canvas, Plot plot, const Box *box, Colour before)
{
    bool fine = canvas->display.colours >= 256 && !canvas->display.ascii;
    double cells = (double)plot.width;
    size_t from =
               fine ? (size_t)lround(box->from * cells * 8) : 8 * (x_at(plot, box->from) - plot.x),
           to = fine ? (size_t)lround(box->to * cells * 8) : 8 * (x_at(plot, box->to) - plot.x);
    size_t x = plot.x + (from + 7) / 8, width = (to + 7) / 8 - (from + 7) / 8;
    Colour paper = box->colour ? ink_tint(canvas, box->colour, 1) : 0;
    Style style = paper ? ink_on(paper) : PLAIN;
    if (from % 8 && width && before)
        fill(canvas, (Plot){x - 1, plot.y, 1, plot.height}, U'█' + 8 - (uint32_t)(from % 8),
             (Style){before, paper, 0});
    fill(canvas, (Plot){x, plot.y, width, plot.height},
         canvas->display.colours < 256 && paper ? (uint32_t)box->letter : ' ', style);
    if (box->label.size && utf8_width(box->label) + 2 <= width) {
        canvas_fill(canvas, x, plot.y, utf8_width(box->label) + 2, ' ', style);
        canvas_text(canvas, x + 1, plot.y, width, box->label, style);
    }
}

static void paint_stack(Canvas *canvas, Plot plot, const Band *band)
{
    /* The last row of a tall bar is the gap before the next. */
    plot.height -= plot.height > 1;
    double end = 0;
    for (size_t i = 0; i <= band->box_count; i++) {
        const Box *box = i < band->box_count ? &band->boxes[i] : &(Box){end, 1};
        const Glyph *last = canvas_at(canvas, plot.x + (size_t)(end * (double)plot.width), plot.y);
        paint_part(canvas, plot, box, i && last ? last->style.paper : 0);
        end = box->to;
    }
}

static void paint_boxes(Canvas *canvas, Plot plot, const Picture *picture, const Band *band)
{
    fill(canvas, (Plot){plot.x, plot.y, SIZE_MAX - plot.x, plot.height}, ' ', PLAIN);
    if (picture->gutter)
        paint_stack(canvas, plot, band);
    for (size_t i = 0; !picture->gutter && i < band->box_count; i++)
        paint_frame(canvas, plot, &band->boxes[i]);
    rule_off(canvas, plot.x, plot.y + plot.height - 1, plot.width);
    canvas_text(canvas, plot.x + plot.width + 1, plot.y, SIZE_MAX, band->note, PLAIN);
}

/* The first row has been painted as heat, and the others are made like it. */
static void paint_cell_texts(Canvas *canvas, Plot plot, const Picture *picture, const Band *band)
{
    size_t middle = plot.y + (plot.height - 1) / 2;
    for (size_t column = 0; column < picture->columns; column++) {
        size_t x = x_of_column(plot, picture, column),
               width = x_of_column(plot, picture, column + 1) - x;
        const Glyph *first = canvas_at(canvas, x, plot.y);
        if (!first)
            return;
        Glyph glyph = *first;
        Text text = band->cell_texts[column];
        fill(canvas, (Plot){x, plot.y, width, plot.height}, text.size ? ' ' : glyph.character,
             glyph.style);
        if (isnan(band->levels[column]) && width > 2)
            canvas_put(canvas, x + (width - 1) / 2, middle, U'·', WITH(DIM));
        canvas_text(canvas, x + (width - MIN(utf8_width(text), width)) / 2, middle, width, text,
                    glyph.style);
    }
}

/* Counted from the top of the plot. */
static size_t row_of_level(Plot plot, double level)
{
    return MIN((size_t)((1 - CLAMP(level, 0, 1)) * (double)plot.height), plot.height - 1);
}

static void paint_range(Canvas *canvas, Plot plot, const Picture *picture, const Band *band)
{
    Colour paper = ink_tint(canvas, band->colour, 0.3);
    for (size_t column = 0; canvas->display.colours >= 256 && column < picture->columns; column++) {
        if (isnan(band->highs[column]))
            continue;
        /* A row is shaded if the range reaches its middle. */
        double half = 0.5 / (double)plot.height, high = band->highs[column] - half,
               low = band->kind == BAND_LINE ? band->lows[column] + half : 0;
        for (size_t x = x_of_column(plot, picture, column);
             high > 0 && x < x_of_column(plot, picture, column + 1); x++)
            for (size_t row = row_of_level(plot, high); row <= row_of_level(plot, low); row++)
                if (canvas_at(canvas, x, plot.y + row))
                    canvas_at(canvas, x, plot.y + row)->style.paper = paper;
    }
}

static size_t eighths_of(Plot plot, double level)
{
    return level > 0 ? (size_t)lround(MIN(level, 1) * 8 * (double)plot.height) : 0;
}

/* A cell has two colours only, so the area's top cell takes that which has most of it. */
static void paint_lower_area(Canvas *canvas, Plot plot, const Picture *picture, const Band *band)
{
    for (size_t column = 0; canvas->display.colours && column < picture->columns; column++) {
        size_t x = x_of_column(plot, picture, column), low = eighths_of(plot, band->lows[column]),
               all = eighths_of(plot, band->levels[column]);
        for (size_t row = 0; 8 * row < low; row++) {
            size_t lower = MIN(low - 8 * row, 8), filled = MIN(all - MIN(all, 8 * row), 8);
            if (filled == 8 || 2 * lower > filled)
                canvas_fill(canvas, x, plot.y + plot.height - 1 - row,
                            x_of_column(plot, picture, column + 1) - x,
                            U'▀' + (uint32_t)(filled == 8 ? lower : MAX(filled, 1)),
                            (Style){band->low_colour, filled == 8 ? band->colour : 0, 0});
        }
    }
}

static void paint_quarters(Canvas *canvas, Plot plot, const Band *band)
{
    enum { ROWS_FOR_HALF = 5, ROWS_FOR_ALL = 11 };
    for (size_t i = 0; plot.height >= ROWS_FOR_HALF && i < 3; i++) {
        size_t y = plot.y + row_of_level(plot, (double)(i + 1) / 4),
               size = utf8_width(band->quarters[i]) + 1;
        if ((i == 1 ? !band->label.size : plot.height >= ROWS_FOR_ALL) && size < plot.x)
            canvas_text(canvas, plot.x - size, y, size, band->quarters[i], WITH(DIM));
    }
}

/* It goes beside the end of the curve, or as near as the notes of other curves allow. */
static void paint_curve_note(Canvas *canvas, Plot plot, const Picture *picture, const Band *band)
{
    size_t x = plot.x + plot.width + 1, last = picture->columns - 1, row = (plot.height - 1) / 2;
    while (last && isnan(band->levels[last]))
        last--;
    if (band->kind == BAND_LINE && !isnan(band->levels[last]))
        row = row_of_level(plot, band->levels[last]);
    for (size_t step = 0; step < 2 * plot.height; step++) {
        size_t tried = step % 2 ? row - (step + 1) / 2 : row + step / 2;
        const Glyph *glyph = tried < plot.height ? canvas_at(canvas, x, plot.y + tried) : NULL;
        if (!glyph || glyph->character != ' ')
            continue;
        canvas_text(canvas, x, plot.y + tried, SIZE_MAX, band->note,
                    (Style){band->kind == BAND_LINE ? band->colour : 0, 0, 0});
        if (tried + 1 < plot.height)
            canvas_text(canvas, x, plot.y + tried + 1, SIZE_MAX, band->remark, WITH(DIM));
        return;
    }
}

void paint_chart(Canvas *canvas, Plot plot, const Picture *picture, const Band *band)
{
    if (band->boxes)
        paint_boxes(canvas, plot, picture, band);
    if (band->cell_texts && !picture->halved)
        paint_cell_texts(canvas, plot, picture, band);
    if (band->highs)
        paint_range(canvas, plot, picture, band);
    if (band->lows && band->kind == BAND_AREA)
        paint_lower_area(canvas, plot, picture, band);
    if (band->quarters && band->height)
        paint_quarters(canvas, plot, band);
    if (band->levels && band->note.size && !picture->halved)
        paint_curve_note(canvas, plot, picture, band);
    if (band->kind != BAND_BAR)
        return;
    size_t x = plot.x + plot.width + NOTE_CELLS;
    ink_part_bar(canvas, plot.x, plot.y, band->boxes ? 0 : plot.width);
    canvas_text(canvas, x, plot.y, canvas->display.width - MIN(x, canvas->display.width),
                band->remark, PLAIN);
}
