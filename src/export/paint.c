#include "export/paint.h"

#include "base/utf8.h"
#include "export/ink.h"
#include "export/paint_arrows.h"
#include "export/paint_chart.h"
#include "export/paint_lane.h"
#include "export/pixels.h"

#include <math.h>

enum { BLACK_INK = HAS_COLOUR, SHORTEST_LABEL = 4 };

static size_t plot_width(const Picture *picture)
{
    size_t room = picture->width - MIN(picture->gutter + picture->margin, picture->width),
           columns = MAX(picture->columns, 1);
    bool bars = picture->bands.count && picture->bands.at[0].kind == BAND_BAR;
    if (bars)
        return picture->margin || picture->bands.at[0].boxes ? room : room - MIN(room / 3, 26);
    return room >= 2 * columns ? room / columns * columns : room;
}

size_t paint_column_x(const Picture *picture, size_t column)
{
    return picture->gutter + column * plot_width(picture) / MAX(picture->columns, 1);
}

size_t paint_band_row(const Picture *picture, size_t band)
{
    size_t rows = picture->iteration_rows;
    for (size_t i = 0; !picture->halved && i < band; i++)
        rows += picture->bands.at[i].height;
    size_t sharing = picture_bands_in_a_row(picture);
    band += band == picture->bands.count ? sharing - 1 : 0;
    return rows + (picture->halved ? band / sharing : 0);
}

void paint_caption(Canvas *canvas, size_t y, const Picture *picture)
{
    size_t x = canvas_text(canvas, 1, y, SIZE_MAX, picture->title, WITH(BOLD));
    canvas_text(canvas, x + 2, y, SIZE_MAX,
                picture->subtitle.size ? picture->subtitle
                : picture->over_time   ? TEXT("")
                                       : picture->axis_title,
                WITH(DIM));
}

void paint_axis(Canvas *canvas, size_t y, const Picture *picture)
{
    size_t free_from = picture->gutter, width = plot_width(picture);
    canvas_text(canvas, 1, y, picture->gutter - MIN(picture->gutter, 2), picture->rows_title,
                WITH(DIM));
    size_t title = utf8_width(picture->figures_title);
    if (title < picture->gutter)
        canvas_text(canvas, picture->gutter - 1 - title, y, title, picture->figures_title,
                    WITH(DIM));
    EACH (tick, picture->ticks) {
        size_t x = picture->gutter + (size_t)(tick->at * (double)width),
               size = utf8_width(tick->label) + 1;
        x -= picture->ticks_centred ? MIN(x, size / 2 + 1) : 0;
        if (x + picture->ticks_centred < free_from || x + size > picture->width)
            continue;
        canvas_put(canvas, x, y, picture->ticks_centred ? ' ' : U'▏', WITH(DIM));
        free_from = canvas_text(canvas, x + 1, y, size, tick->label, WITH(DIM)) + 1;
    }
}

static void paint_run(Canvas *canvas, size_t y, const Picture *picture, Letters *key, Name name,
                      size_t x, size_t width)
{
    Style style = ink_on(colour_of_name(picture->trace, name));
    bool letters = canvas->display.colours < 256;
    Text label = short_name(picture->trace, name);
    size_t size = utf8_width(label);
    bool fits = size + (letters ? 4 : 1) <= width;
    canvas_fill(canvas, x, y, width,
                letters && (!canvas->display.colours || !fits) ? letters_get(key, name) : ' ',
                style);
    if (fits) {
        size_t left = x + (width - size + !letters) / 2;
        canvas_fill(canvas, left - letters, y, size + 2 * (size_t)letters, ' ', style);
        canvas_text(canvas, left, y, size, label, style);
    } else if (!letters && width > SHORTEST_LABEL) {
        canvas_text(canvas, x + 1, y, width - 1, label, style);
    }
}

static void paint_names(Canvas *canvas, size_t y, const Picture *picture, Letters *key,
                        const Band *band)
{
    for (size_t from = 0, to; from < picture->columns; from = to) {
        for (to = from + 1; to < picture->columns && band->names[to] == band->names[from] &&
                            !(band->marks[to] & MARK_START);)
            to++;
        size_t x = paint_column_x(picture, from);
        if (band->names[from])
            paint_run(canvas, y, picture, key, band->names[from], x,
                      paint_column_x(picture, to) - x);
        const Glyph *first = canvas_at(canvas, x, y);
        if (first && from && band->names[from] && band->marks[from] & MARK_START && to > from + 1)
            canvas_put(canvas, x, y, U'▏', (Style){BLACK_INK, first->style.paper, 0});
    }
}

static Colour colour_at(const Picture *picture, const Band *band, size_t column)
{
    if (band->kind == BAND_NAMES)
        return band->names[column] ? colour_of_name(picture->trace, band->names[column]) : 0;
    return band->kind == BAND_HEAT && !isnan(band->levels[column])
               ? colour_of_heat(band->levels[column])
               : 0;
}

static void paint_heat_cell(Canvas *canvas, size_t x, size_t y, size_t width, double level)
{
    canvas_fill(canvas, x, y, width, canvas->display.colours < 256 ? letters_shade(level) : ' ',
                ink_on(colour_of_heat(level)));
}

/* Paints one band, or two in one row. */
static void paint_cells(Canvas *canvas, size_t y, const Picture *picture, const Band *upper,
                        const Band *lower)
{
    for (size_t column = 0; column < picture->columns; column++) {
        size_t x = paint_column_x(picture, column), width = paint_column_x(picture, column + 1) - x;
        Colour top = colour_at(picture, upper, column),
               bottom = lower ? colour_at(picture, lower, column) : 0;
        if (!picture->halved && top)
            paint_heat_cell(canvas, x, y, width, upper->levels[column]);
        else if (top == bottom)
            canvas_fill(canvas, x, y, width, ' ', (Style){0, top, 0});
        else
            canvas_fill(canvas, x, y, width, top ? U'▀' : U'▄',
                        top ? (Style){top, bottom, 0} : (Style){bottom, 0, 0});
    }
}

static void paint_marks(Canvas *canvas, size_t y, const Picture *picture, const Band *band)
{
    for (size_t column = 0; band->marks && column < picture->columns; column++) {
        size_t x = paint_column_x(picture, column);
        unsigned marks = band->marks[column];
        if (marks & MARK_OPEN)
            paint_over(canvas, x, y, canvas->display.ascii ? '>' : U'►');
        else if (marks & MARK_PATH)
            paint_over(canvas, x, y, canvas->display.ascii ? '#' : U'━');
        else if (marks & MARK_EVENT)
            paint_over(canvas, x, y, U'•');
    }
}

static void paint_area(Canvas *canvas, size_t y, size_t height, const Picture *picture,
                       const Band *band)
{
    for (size_t column = 0; column < picture->columns; column++) {
        double level = band->levels[column];
        size_t x = paint_column_x(picture, column),
               eighths = level > 0 ? (size_t)MAX(lround(MIN(level, 1) * 8 * (double)height), 1) : 0;
        for (size_t row = 0; 8 * row < eighths; row++)
            canvas_fill(canvas, x, y + height - 1 - row, paint_column_x(picture, column + 1) - x,
                        U'▀' + (uint32_t)MIN(eighths - 8 * row, 8), (Style){band->colour, 0, 0});
    }
}

/* Braille has two columns of four dots. */
static void paint_dot(Canvas *canvas, size_t x, size_t y, size_t dot, unsigned side, Colour colour)
{
    static const uint32_t DOTS[2][4] = {{1, 2, 4, 64}, {8, 16, 32, 128}};
    const Glyph *glyph = canvas_at(canvas, x, y + dot / 4);
    uint32_t dots = glyph && (glyph->character & ~0xffU) == U'⠀' &&
                            glyph->style.ink == (canvas->display.colours ? colour : 0)
                        ? glyph->character
                        : U'⠀';
    canvas_put(canvas, x, y + dot / 4, dots | DOTS[side][dot % 4], (Style){colour, 0, 0});
}

static void paint_line(Canvas *canvas, size_t y, size_t height, const Picture *picture,
                       const Band *band)
{
    size_t previous = SIZE_MAX;
    for (size_t column = 0; column < picture->columns; column++) {
        double level = band->levels[column];
        size_t dot = isnan(level)
                         ? SIZE_MAX
                         : (size_t)lround((1 - CLAMP(level, 0, 1)) * (double)(4 * height - 1));
        for (size_t x = paint_column_x(picture, column);
             dot != SIZE_MAX && x < paint_column_x(picture, column + 1); x++) {
            previous = previous == SIZE_MAX ? dot : previous;
            for (size_t between = MIN(dot, previous); between <= MAX(dot, previous); between++)
                paint_dot(canvas, x, y, between, 0, band->colour);
            paint_dot(canvas, x, y, previous = dot, 1, band->colour);
        }
        previous = dot;
    }
}

static void paint_bar(Canvas *canvas, size_t y, const Picture *picture, const Band *band)
{
    size_t width = plot_width(picture), x = picture->gutter;
    Buffer bar = {0};
    canvas_add_bar(&bar, band->value, width);
    size_t end = canvas_text(canvas, x, y, width, text_trim_end(buffer_text(&bar)),
                             (Style){band->colour, 0, 0});
    buffer_free(&bar);
    size_t low = x + (size_t)(CLAMP(band->low, 0, 1) * (double)width),
           high = x + (size_t)(CLAMP(band->high, 0, 1) * (double)width);
    for (size_t at = low; low < high && at <= high; at++)
        canvas_put(canvas, at, y,
                   at == low    ? U'├'
                   : at == high ? U'┤'
                                : U'─',
                   at + 1 < end ? ink_on(band->colour) : PLAIN);
    canvas_text(canvas, MAX(end, low < high ? high + 1 : 0) + 1, y, SIZE_MAX, band->note, PLAIN);
}

size_t paint_label_row(const Picture *picture, const Band *band)
{
    size_t height = picture->halved ? 1 : MAX(band->height, 1);
    /* Pixels fill a lane's top row, and a name reads better there than on the edge below. */
    if (band->slices)
        return picture->grain && !picture->tallest_lane ? (height - 1) / 2
                                                        : paint_lane_middle(band);
    return band->cell_texts ? (height - 1) / 2 : height >= 3 && band->top.size ? height / 2 : 0;
}

typedef struct {
    size_t x, y, width, height;
} LabelRoom;

/* The names of curves often differ only at their ends. So one goes on over the rows that it has,
 * and what still does not fit is taken out of the middle of the last. */
static void paint_long_label(Canvas *canvas, LabelRoom area, Text rest, Style style)
{
    size_t rows = MIN((utf8_width(rest) + area.width - 1) / area.width, area.height),
           y = area.y + (area.height - rows) / 2, x = area.x, end = area.x + area.width;
    for (; rows > 1; rows--)
        canvas_text(canvas, x, y++, area.width, utf8_take_cells(&rest, area.width), style);
    if (utf8_width(rest) > area.width) {
        x = canvas_text(canvas, x, y, area.width, utf8_take_cells(&rest, area.width / 2), style);
        canvas_put(canvas, x++, y, U'…', style);
        rest = utf8_last_cells(rest, end - x);
    }
    canvas_text(canvas, x, y, end - x, rest, style);
}

void paint_label(Canvas *canvas, size_t top, size_t height, const Picture *picture,
                 const Band *band)
{
    size_t y = top + paint_label_row(picture, band);
    canvas_text(canvas, picture->gutter - MIN(picture->gutter, band->figure.size + 1), y,
                band->figure.size, band->figure, WITH(DIM));
    size_t room = picture->gutter - MIN(picture->gutter, 2 + picture->figure_width),
           x = 1 + MIN(band->indent, room / 2);
    if (band->fold)
        canvas_put(canvas, x - 1, y, band->fold == '+' ? U'▸' : U'▾', WITH(DIM));
    bool scale = height >= 3 && band->top.size,
         minor = band->depth >= 0 || (band->track && band->kind >= BAND_AREA);
    size_t width = band->kind == BAND_EMPTY ? SIZE_MAX : room + 1 - x;
    if (scale && width > 2 && utf8_width(band->label) > width)
        paint_long_label(canvas, (LabelRoom){x, top + 1, width, height - 2}, band->label,
                         WITH(minor ? DIM : 0));
    else
        canvas_text(canvas, x, y, width, band->label, WITH(minor ? DIM : 0));
    for (size_t end = 0; scale && end < 2; end++) {
        Text text = end ? band->bottom : band->top;
        canvas_text(canvas, 1 + room - MIN(utf8_width(text), room), top + end * (height - 1), room,
                    text, WITH(DIM));
    }
}

/* A tall band of cells goes on for half a row, which leaves a gap before the next. */
static void paint_lower_edge(Canvas *canvas, size_t y, const Picture *picture)
{
    for (size_t x = picture->gutter;
         canvas->display.colours && !canvas->display.ascii && canvas_at(canvas, x, y); x++) {
        Colour colour = canvas_at(canvas, x, y)->style.paper;
        canvas_put(canvas, x, y + 1, colour ? U'▀' : ' ', (Style){colour, 0, 0});
    }
}

static void paint_iterations(Canvas *canvas, size_t y, const Picture *picture)
{
    const Style style = {ACCENT, 0, 0};
    size_t gutter = picture->gutter, width = plot_width(picture), title = strlen("iteration");
    if (title < gutter)
        canvas_text(canvas, gutter - 1 - title, y, title, TEXT("iteration"), style);
    if (!picture->iterations.count || picture->iterations.at[0].at * (double)width >
                                          (double)picture->iteration_under_way.size + 1)
        canvas_text(canvas, gutter, y, width, picture->iteration_under_way, style);
    size_t free_from = gutter;
    EACH (tick, picture->iterations) {
        size_t x = gutter + (size_t)(tick->at * (double)width);
        if (x < free_from)
            continue;
        canvas_put(canvas, x, y, U'▏', style);
        bool fits = x + tick->label.size < gutter + width;
        free_from = canvas_text(canvas, x + 1, y, fits ? tick->label.size : 0, tick->label, style);
    }
}

static void paint_words(Canvas *canvas, Plot plot, const Picture *picture, const Band *band,
                        bool *named)
{
    if (band->slices) {
        paint_lane_names(canvas, plot.y, picture, band, named);
    } else if (band->cell_texts) {
        paint_cells(canvas, plot.y, picture, band, NULL);
        paint_chart(canvas, plot, picture, band);
    } else if (band->quarters) {
        paint_chart(canvas, plot, picture, band);
    }
}

static void paint_bands_in_pixels(Canvas *canvas, size_t y, size_t rows, const Picture *picture)
{
    size_t ruler = MIN(picture->iteration_rows, rows), width = plot_width(picture);
    bool named = false;
    if (ruler)
        paint_iterations(canvas, y, picture);
    for (size_t i = 0, row; i < picture->bands.count; i += picture_bands_in_a_row(picture)) {
        const Band *band = &picture->bands.at[i];
        size_t height = picture->halved ? 1 : band->height;
        if ((row = paint_band_row(picture, i)) + height > rows || !height)
            continue;
        paint_label(canvas, y + row, height, picture, band);
        if (!picture->halved)
            paint_words(canvas, (Plot){picture->gutter, y + row, width, height}, picture, band,
                        &named);
    }
    rows = MIN(rows, paint_band_row(picture, picture->bands.count));
    pixels_paint(canvas, (Region){picture->gutter, y + ruler, width, rows - ruler}, picture);
}

static void paint_bands_in_cells(Canvas *canvas, size_t y, size_t rows, const Picture *picture)
{
    Letters key = letters_of(picture);
    bool calm = paint_lanes_are_calm(picture), named = false;
    size_t top = y, end = y + rows, height = picture->iteration_rows;
    if (picture->iteration_rows && rows)
        paint_iterations(canvas, y, picture);
    for (size_t i = 0; i < picture->bands.count; i += 1U + picture->halved) {
        const Band *band = &picture->bands.at[i],
                   *lower = picture->halved && i + 1 < picture->bands.count ? band + 1 : NULL;
        if (band->height) {
            y += height;
            height = picture->halved ? 1 : band->height;
        }
        if (!height || y + height > end)
            break;
        if (band->height)
            paint_label(canvas, y, height, picture, band);
        if (band->slices && picture->halved)
            paint_lane_pair(canvas, y, picture, band, lower);
        else if (band->slices)
            paint_lane(canvas, y, picture, &key, band, calm);
        else if (picture->halved || band->kind == BAND_HEAT)
            paint_cells(canvas, y, picture, band, lower);
        else if (band->kind == BAND_NAMES)
            paint_names(canvas, y, picture, &key, band);
        else if (band->kind == BAND_AREA || band->kind == BAND_LINE)
            (band->kind == BAND_AREA ? paint_area : paint_line)(canvas, y, height, picture, band);
        else if (band->kind == BAND_BAR)
            paint_bar(canvas, y, picture, band);
        if (height > 1 && !band->slices && band->kind <= BAND_HEAT)
            paint_lower_edge(canvas, y, picture);
        paint_chart(canvas, (Plot){picture->gutter, y, plot_width(picture), height}, picture, band);
        paint_marks(canvas, y + (band->slices ? paint_lane_middle(band) : 0), picture, band);
        if (lower)
            paint_marks(canvas, y, picture, lower);
        if (band->slices && !picture->halved)
            paint_lane_names(canvas, y, picture, band, &named);
    }
    if (paint_band_row(picture, picture->bands.count) <= rows)
        paint_arrows(canvas, top, picture, &picture->arrows, false);
    letters_free(&key);
}

void paint_bands(Canvas *canvas, size_t y, size_t rows, const Picture *picture)
{
    if (pixels_suit(canvas->display, picture))
        paint_bands_in_pixels(canvas, y, rows, picture);
    else
        paint_bands_in_cells(canvas, y, rows, picture);
}

/* The legend is measured on a canvas without rows, so these return the x after them even there. */

static size_t add_words(Canvas *canvas, size_t x, size_t y, size_t width, Text text, Style style)
{
    canvas_text(canvas, x, y, width, text, style);
    return x + MIN(utf8_width(text), width);
}

static size_t paint_scale(Canvas *canvas, size_t y, const Picture *picture)
{
    enum { STEPS = 18 };
    size_t x = add_words(canvas, 1, y, SIZE_MAX, picture->coldest, PLAIN) + 1;
    for (size_t step = 0; step < STEPS; step++)
        paint_heat_cell(canvas, x + step, y, 1, (double)step / (STEPS - 1));
    return add_words(canvas, x + STEPS + 1, y, SIZE_MAX, picture->hottest, PLAIN) + 3;
}

static void paint_swatch(Canvas *canvas, size_t x, size_t y, Letters *key, const Swatch *swatch)
{
    Colour colour = swatch->name ? colour_of_name(key->trace, swatch->name) : swatch->colour;
    bool faint = colour & FAINT_COLOUR;
    uint32_t letter = swatch->name ? letters_get(key, swatch->name) : (uint32_t)swatch->letter;
    if (letter && canvas->display.colours < 256)
        canvas_put(canvas, x, y, letter, faint ? WITH(DIM) : ink_on(colour));
    else if (paint_lane_colour(canvas, colour))
        canvas_put(canvas, x, y, U'■', (Style){ink_tint(canvas, colour, 1), 0, 0});
    else
        canvas_put(canvas, x, y, faint ? U'·' : U'□', WITH(DIM));
}

static size_t explain_marks(Canvas *canvas, size_t x, size_t y, unsigned marks)
{
    Text path = canvas->display.ascii ? TEXT("# critical path") : TEXT("━ critical path");
    if (marks & MARK_PATH)
        x = add_words(canvas, x, y, SIZE_MAX, path, PLAIN) + 3;
    Text open = canvas->display.ascii ? TEXT("> never returns") : TEXT("► never returns");
    if (marks & MARK_OPEN)
        x = add_words(canvas, x, y, SIZE_MAX, open, PLAIN) + 3;
    Text events = canvas->plot.width ? TEXT("' events") : TEXT("• events");
    return marks & MARK_EVENT ? add_words(canvas, x, y, SIZE_MAX, events, PLAIN) + 3 : x;
}

size_t paint_legend(Canvas *canvas, size_t y, size_t rows, const Picture *picture)
{
    enum { LONGEST_LABEL = 36, ROOM_FOR_MORE = 10 };
    if (!rows || (!picture->legend.count && !picture->hottest.size && !picture->marks))
        return 0;
    Letters key = letters_of(picture);
    size_t x = picture->hottest.size ? paint_scale(canvas, y, picture) : 1, row = 0;
    x = explain_marks(canvas, x, y, picture->marks);
    for (size_t i = 0; i < picture->legend.count; i++) {
        const Swatch *swatch = &picture->legend.at[i];
        size_t label = MIN(utf8_width(swatch->label), LONGEST_LABEL),
               size = 3 + label + swatch->figure.size;
        size_t reserved = row + 1 == rows && i + 1 < picture->legend.count ? ROOM_FOR_MORE : 0;
        if (x > 1 && x + size + reserved > canvas->display.width) {
            if (row + 1 == rows) {
                canvas_format(canvas, x - 1, y + row, WITH(DIM), "+%zu more",
                              picture->legend.count - i);
                break;
            }
            row++;
            x = 1;
        }
        paint_swatch(canvas, x, y + row, &key, swatch);
        x = add_words(canvas, x + 2, y + row, label, swatch->label, PLAIN);
        x = add_words(canvas, x + 1, y + row, SIZE_MAX, swatch->figure, WITH(DIM)) + 3;
    }
    letters_free(&key);
    return row + 1;
}
