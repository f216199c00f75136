#include "ui/tui/frame.h"

#include "base/utf8.h"

typedef struct {
    Buffer *bytes;
    int colours;
    Style style;
    size_t x, y; /* y is SIZE_MAX where the place is not certain */
} Pen;

bool frame_fits(const Frame *frame, const Canvas *canvas)
{
    return display_equal(canvas->display, frame->shown.display) &&
           memcmp(&canvas->plot, &frame->shown.plot, sizeof canvas->plot) == 0;
}

static void take_as_bare(Canvas *shown, Region cells)
{
    for (size_t y = cells.y; y < cells.y + cells.height; y++)
        for (size_t x = cells.x; x < cells.x + cells.width; x++)
            *canvas_in_plot(shown, x, y) = (Glyph){' ', 0, WITH(ON_PIXELS)};
}

void frame_reset(Frame *frame, const Canvas *next, Buffer *bytes)
{
    frame_pixels_forget(&frame->pixels, bytes);
    canvas_reset(&frame->shown, next->display);
    frame->shown.plot = next->plot;
    take_as_bare(&frame->shown, (Region){0, 0, next->plot.width, next->plot.height});
}

void frame_free(Frame *frame)
{
    canvas_free(&frame->shown);
    frame_pixels_free(&frame->pixels);
}

static void move_to(Pen *pen, size_t x, size_t y)
{
    if (y != pen->y || x < pen->x)
        buffer_format(pen->bytes, "\033[%zu;%zuH", y + 1, x + 1);
    else if (x > pen->x)
        buffer_format(pen->bytes, "\033[%zuC", x - pen->x);
    pen->x = x;
    pen->y = y;
}

static void put_glyph(Pen *pen, const Glyph *glyph, bool wide)
{
    canvas_add_glyph(pen->bytes, glyph, &pen->style, pen->colours);
    pen->x++;
    /* The terminal may have its own idea of these widths. */
    if (wide || glyph->accent)
        pen->y = SIZE_MAX;
}

static bool same_glyph(const Glyph *a, const Glyph *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

/* Where the blanks at the end of a row begin. */
static size_t blank_from(const Glyph *row, size_t width)
{
    while (width && same_glyph(&row[width - 1], &(Glyph){.character = ' '}))
        width--;
    return width;
}

static void change_row(Pen *pen, Glyph *shown, const Glyph *row, size_t y, size_t width)
{
    size_t end = blank_from(row, width);
    for (size_t x = 0; x < end; x++) {
        if (!row[x].character || same_glyph(&row[x], &shown[x]))
            continue;
        move_to(pen, x, y);
        put_glyph(pen, &row[x], x + 1 < width && !row[x + 1].character);
    }
    if (blank_from(shown, width) > end) {
        move_to(pen, end, y);
        canvas_add_style(pen->bytes, &pen->style, PLAIN, pen->colours);
        buffer_string(pen->bytes, "\033[K");
    }
    memcpy(shown, row, width * sizeof *row);
}

static void change_characters(Frame *frame, const Canvas *canvas, Buffer *bytes)
{
    Display display = canvas->display;
    Pen pen = {.bytes = bytes, .colours = frame->colours, .y = SIZE_MAX};
    for (size_t y = 0; y < display.height; y++)
        change_row(&pen, canvas_at(&frame->shown, 0, y), canvas_at(canvas, 0, y), y,
                   display.width - (frame->corner_scrolls && y + 1 == display.height));
    canvas_add_style(bytes, &pen.style, PLAIN, pen.colours);
}

/* A 24-bit colour takes nearly twice the bytes of one of the 256. A picture whose colours change at
 * almost every cell would be slow over ssh, and it gains nothing from the finer ones. */
static int affordable_colours(const Canvas *canvas)
{
    enum { COLOUR_BYTES = 19, GLYPH_BYTES = 3, BYTES_FOR_A_CELL = 10, FEWEST_CELLS = 200 * 50 };
    size_t cells = canvas->display.width * canvas->display.height, changes = 0;
    if (canvas->display.colours != TRUE_COLOURS || canvas->plot.width)
        return canvas->display.colours;
    for (const Glyph *glyph = canvas->glyphs + 1; glyph < canvas->glyphs + cells; glyph++)
        changes += (size_t)(glyph->style.ink && glyph->style.ink != glyph[-1].style.ink) +
                   (glyph->style.paper && glyph->style.paper != glyph[-1].style.paper);
    size_t bytes = changes * COLOUR_BYTES + cells * GLYPH_BYTES;
    return bytes > MAX(cells, FEWEST_CELLS) * BYTES_FOR_A_CELL ? 256 : TRUE_COLOURS;
}

/* Cells in both kinds of colour would not match, so all coloured ones are sent again. */
static void choose_colours(Frame *frame, const Canvas *canvas)
{
    int colours = affordable_colours(canvas);
    Glyph *glyphs = frame->shown.glyphs;
    for (size_t i = 0;
         colours != frame->colours && i < canvas->display.width * canvas->display.height; i++)
        if (glyphs[i].style.ink || glyphs[i].style.paper)
            glyphs[i].character = UINT32_MAX;
    frame->colours = colours;
}

/* A character wipes out the sixels of its cell, and sixels cover the character. So the blanks that
 * are written need their pixels again, and the letters are written again after those. */
void frame_change(Frame *frame, const Canvas *canvas, Buffer *bytes)
{
    choose_colours(frame, canvas);
    Region plot = canvas->plot;
    bool *written = NEW(bool, plot.width *plot.height + 1);
    for (size_t y = 0; y < plot.height; y++)
        for (size_t x = 0; x < plot.width; x++)
            written[y * plot.width + x] =
                !same_glyph(canvas_in_plot(canvas, x, y), canvas_in_plot(&frame->shown, x, y));
    change_characters(frame, canvas, bytes);
    if (plot.width)
        frame_pixels_change(&frame->pixels, canvas, written, bytes);
    if (plot.width && canvas->display.graphics == GRAPHICS_SIXEL) {
        EACH (patch, frame->pixels.sent)
            take_as_bare(&frame->shown, *patch);
        change_characters(frame, canvas, bytes);
    }
    free(written);
}
