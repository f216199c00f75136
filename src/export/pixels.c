#include "export/pixels.h"

#include "export/ink.h"
#include "export/paint_lane.h"
#include "export/sheet.h"
#include "export/sixel.h"

#include <math.h>

enum { LIGHT_INK = HAS_COLOUR | 0xf2f2f2, DARK_INK = HAS_COLOUR | 0x1a1a1a };
/* A dense screen has large cells, and there one pixel is too thin to be seen. */
enum { HAIRS_IN_A_ROW = 16 };

static size_t hair_of(Display display)
{
    return MAX(display.cell_height / HAIRS_IN_A_ROW, 1);
}

size_t pixels_grain(Display display)
{
    return display.graphics ? MAX(display.cell_width / hair_of(display), 1) : 0;
}

bool pixels_suit(Display display, const Picture *picture)
{
    bool suits = false;
    EACH (band, picture->bands)
        suits |= band->kind == BAND_STATES || band->kind == BAND_HEAT ||
                 (band->kind == BAND_AREA && picture->grain);
    return suits && display.graphics;
}

/* It takes whole strips of sixels if it can, as near to its label as may be. */
static void lower(Rectangle *place, const Picture *picture, const Band *band, double row)
{
    double height = (double)picture->tallest_lane,
           label = place->y + ((double)paint_lane_middle(band) + 0.5) * row - height / 2,
           first = ceil(place->y / SIXEL_ROWS),
           last = floor((place->y + place->height - height) / SIXEL_ROWS);
    if (height > 0 && height < place->height) {
        place->y =
            first <= last ? CLAMP(round(label / SIXEL_ROWS), first, last) * SIXEL_ROWS : place->y;
        place->height = height;
    }
}

static bool has_words(const Picture *picture, const Band *band)
{
    for (size_t column = 0; band->cell_texts && column < picture->columns; column++)
        if (band->cell_texts[column].size)
            return true;
    return false;
}

static Sheet sheet_on(const Canvas *canvas, const Picture *picture)
{
    Display display = canvas->display;
    double row = (double)display.cell_height, width = (double)canvas->raster.width, rows = 0;
    Sheet sheet = {.picture = picture,
                   .plot = {0, 0, width, (double)canvas->raster.height},
                   .places = NEW(Rectangle, picture->bands.count),
                   .paper = ink_paper(display),
                   .ink = display.light ? DARK_INK : LIGHT_INK,
                   .hair = (double)hair_of(display)};
    for (size_t i = 0; i < picture->bands.count; i++) {
        double own = (double)(picture->halved ? 1 : picture->bands.at[i].height) /
                     (double)picture_bands_in_a_row(picture),
               top = floor(rows * row + 0.01);
        rows += own;
        sheet.places[i] = i && !picture->bands.at[i].height
                              ? sheet.places[i - 1]
                              : (Rectangle){0, top, width, floor(rows * row + 0.01) - top};
        /* A character fills its cell, and so would cover parts of the gaps. */
        sheet.seamless |= own < 3 && has_words(picture, &picture->bands.at[i]);
        if (picture->bands.at[i].slices)
            lower(&sheet.places[i], picture, &picture->bands.at[i], row);
    }
    return sheet;
}

static void finish(Canvas *canvas, Sheet *sheet)
{
    raster_draw(&canvas->raster, &sheet->shapes);
    sheet_free(sheet);
}

/* A letter replaces the pixels of its cell, so it takes their colour. */
static void join_words(Canvas *canvas)
{
    Display display = canvas->display;
    const Raster *raster = &canvas->raster;
    for (size_t y = 0; y < canvas->plot.height; y++) {
        for (size_t x = 0; x < canvas->plot.width; x++) {
            Glyph *glyph = canvas_in_plot(canvas, x, y);
            if (glyph->character == ' ' || glyph->character == U'·') {
                *glyph = (Glyph){.character = ' '};
            } else if (glyph->style.paper) {
                Colour under =
                    raster_commonest(raster, display_pixels(display, (Region){x, y, 1, 1}));
                glyph->style.paper =
                    display.graphics == GRAPHICS_SIXEL ? sixel_colour(under) : under;
            }
            glyph->style.effects |= ON_PIXELS;
        }
    }
}

void pixels_paint(Canvas *canvas, Region cells, const Picture *picture)
{
    Display display = canvas->display;
    cells.width = MIN(cells.width, display.width - MIN(cells.x, display.width));
    cells.height = MIN(cells.height, display.height - MIN(cells.y, display.height));
    if (!cells.width || !cells.height)
        return;
    Region size = display_pixels(display, cells);
    canvas->plot = cells;
    raster_reset(&canvas->raster, size.width, size.height, ink_paper(display));
    Sheet sheet = sheet_on(canvas, picture);
    /* A cursor then adds no colour, and changes only the pixels that it covers. */
    raster_colour(&canvas->raster, sheet.ink);
    raster_colour(&canvas->raster, ACCENT);
    sheet_draw(&sheet);
    finish(canvas, &sheet);
    join_words(canvas);
}

static double middle_of(const Sheet *sheet, size_t column)
{
    return floor((sheet_column_x(sheet, column) + sheet_column_x(sheet, column + 1)) / 2);
}

void pixels_paint_rule(Canvas *canvas, const Picture *picture, size_t column, bool is_cursor)
{
    Sheet sheet = sheet_on(canvas, picture);
    double x = middle_of(&sheet, column), hair = sheet.hair;
    /* Dashes tell it from a message, and their gaps have the other colour, so that one of the two
     * shows on any state. */
    size_t dash = canvas->display.cell_height / 4;
    shapes_box(&sheet.shapes, (Rectangle){x, 0, hair, sheet.plot.height}, sheet.paper);
    for (size_t y = 0; y < canvas->raster.height; y += 2 * dash)
        shapes_box(&sheet.shapes, (Rectangle){x, (double)y, hair, (double)dash},
                   is_cursor ? sheet.ink : ACCENT);
    finish(canvas, &sheet);
}

static void add_diamond(Sheet *sheet, Point middle, size_t reach, Colour colour)
{
    for (size_t step = 0; step <= reach; step++) {
        double across = (double)step, down = (double)(reach - step);
        shapes_box(&sheet->shapes,
                   (Rectangle){middle.x - across, middle.y - down, 2 * across + sheet->hair,
                               2 * down + sheet->hair},
                   colour);
    }
}

/* They hide the cursor's pixels, and so have to show it themselves. */
static void reverse_letters(Canvas *canvas, double from, double to, double y)
{
    Display display = canvas->display;
    for (size_t x = (size_t)from / display.cell_width; (double)(x * display.cell_width) < to; x++) {
        Glyph *glyph = canvas_in_plot(canvas, x, (size_t)y / display.cell_height);
        if (glyph && glyph->character != ' ')
            glyph->style = WITH(REVERSE | BOLD | ON_PIXELS);
    }
}

void pixels_paint_cursor(Canvas *canvas, const Picture *picture, size_t band, size_t column)
{
    Sheet sheet = sheet_on(canvas, picture);
    Rectangle body = sheet_body(&sheet, band);
    double hair = sheet.hair, x = sheet_column_x(&sheet, column),
           width = sheet_column_x(&sheet, column + 1) - x;
    size_t reach = canvas->display.cell_height / 4;
    sheet_draw_arrows(&sheet, &picture->cursor_arrows, 2 * hair, sheet.ink);
    if (picture->bands.at[band].kind == BAND_HEAT && MIN(width, body.height) >= 8 * hair) {
        shapes_outline(&sheet.shapes, (Rectangle){x, body.y, width, body.height}, 3 * hair,
                       sheet.paper);
        shapes_outline(&sheet.shapes, (Rectangle){x, body.y, width, body.height}, 2 * hair,
                       sheet.ink);
        if (sheet.seamless)
            reverse_letters(canvas, x, x + width, body.y);
    } else {
        Point middle = {middle_of(&sheet, column), floor(body.y + body.height / 2)};
        add_diamond(&sheet, middle, reach + 2 * (size_t)hair, sheet.paper);
        add_diamond(&sheet, middle, reach, sheet.ink);
        reverse_letters(canvas, middle.x, middle.x + 1, middle.y);
    }
    finish(canvas, &sheet);
}
