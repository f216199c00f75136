#include "export/print_pixels.h"

#include "export/graphics.h"

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"

enum { USUAL_ROWS = 24 };

static void print_rows(const Canvas *canvas, size_t from, size_t to, Buffer *buffer)
{
    Canvas part = {.display = canvas->display,
                   .glyphs = canvas->glyphs + from * canvas->display.width};
    part.display.height = to - from;
    canvas_print(&part, buffer);
}

/* The cursor is at the start of row `below`, and stays there. */
static void go_to(size_t x, size_t y, size_t below, Buffer *buffer)
{
    buffer_format(buffer, RESTORE_CURSOR SAVE_CURSOR "\033[%zuA\033[%zuG", below - y, x + 1);
}

/* Sixels have covered them. */
static void repeat_words(const Canvas *canvas, size_t y, size_t below, Buffer *buffer)
{
    for (size_t x = canvas->plot.x, end = x + canvas->plot.width; x < end; x++) {
        Style current = PLAIN;
        if (canvas_at(canvas, x, y)->character != ' ')
            go_to(x, y, below, buffer);
        for (; x < end && canvas_at(canvas, x, y)->character != ' '; x++)
            canvas_add_glyph(buffer, canvas_at(canvas, x, y), &current, canvas->display.colours);
        canvas_add_style(buffer, &current, PLAIN, canvas->display.colours);
    }
}

/* The lines come first, since they make the room. One more keeps a terminal from scrolling where
 * it puts the cursor below the pixels. */
static void print_part(const Canvas *canvas, const Raster *raster, size_t from, size_t to,
                       Buffer *buffer)
{
    Region plot = canvas->plot;
    print_rows(canvas, from, to, buffer);
    buffer_string(buffer, "\n\033[A" SAVE_CURSOR);
    Regions pieces = {0};
    graphics_split(canvas->display, (Region){0, from - plot.y, plot.width, to - from}, &pieces);
    EACH (piece, pieces) {
        go_to(plot.x + piece->x, plot.y + piece->y, to, buffer);
        graphics_write(canvas->display, raster, *piece, 0, buffer);
    }
    for (size_t y = from; canvas->display.graphics == GRAPHICS_SIXEL && y < to; y++)
        repeat_words(canvas, y, to, buffer);
    buffer_string(buffer, RESTORE_CURSOR);
    free(pieces.at);
}

/* The cursor cannot go back to a line that has left the screen, so a tall plot comes in parts. */
void print_pixels(const Canvas *canvas, size_t screen_rows, Buffer *buffer)
{
    size_t step = MAX(screen_rows ? screen_rows : USUAL_ROWS, 3) - 2,
           end = canvas->plot.y + canvas->plot.height;
    Raster raster = {0};
    graphics_cut_out(&raster, canvas);
    print_rows(canvas, 0, canvas->plot.y, buffer);
    for (size_t y = canvas->plot.y; y < end; y += step)
        print_part(canvas, &raster, y, MIN(y + step, end), buffer);
    print_rows(canvas, end, canvas->display.height, buffer);
    raster_free(&raster);
}
