#include "export/grain.h"

#include "export/graphics.h"
#include "export/paint.h"
#include "export/pixels.h"
#include "export/sixel.h"

#include <math.h>

/* With the characters around it, a frame of 200x50 stays under 100 kB. */
enum { BYTES_FOR_TEN_CELLS = 85, FEWEST_CELLS = 200 * 50 };

enum { HAS_LANES = VIEW_TIMELINE | VIEW_COMPARES_RUNS };

static size_t bytes_of(Display display, const Picture *picture)
{
    Canvas canvas = {0};
    Buffer bytes = {0};
    display.height = paint_band_row(picture, picture->bands.count);
    canvas_reset(&canvas, display);
    paint_bands(&canvas, 0, display.height, picture);
    if (canvas.plot.width)
        graphics_write(display, &canvas.raster,
                       (Region){0, 0, canvas.plot.width, canvas.plot.height}, 0, &bytes);
    size_t count = bytes.count;
    buffer_free(&bytes);
    canvas_free(&canvas);
    return count;
}

static size_t most_bytes(Display display)
{
    return BYTES_FOR_TEN_CELLS * MAX(display.width * display.height, FEWEST_CELLS) / 10;
}

/* Sixels cost by the strips of six rows that a lane touches, and a strip of paper is free. So lower
 * lanes make a busy picture cheaper, and lose nothing of its time. Returns whether it now fits. */
static bool lower_lanes(Display display, Picture *picture)
{
    size_t most = most_bytes(display), height = 0;
    EACH (band, picture->bands)
        height = MAX(height, band->height * display.cell_height >> picture->halved);
    size_t strips = (height + 2 * (size_t)SIXEL_ROWS - 2) / SIXEL_ROWS;
    for (size_t bytes; (bytes = bytes_of(display, picture)) > most;) {
        if (strips == 1 || display.graphics != GRAPHICS_SIXEL)
            return false;
        strips = MAX(strips * most / bytes, 1);
        picture->tallest_lane = strips * SIXEL_ROWS;
    }
    return true;
}

/* Returns false if the picture is to stay, and else changes the blank for a coarser one. */
static bool coarsen(Display display, const View *view, Picture *picture, Picture *blank)
{
    enum { FEWER_COLUMNS = 3, WIDEST_TILE = 4 };
    if (!pixels_suit(display, picture))
        return false;
    if (view_can(view, HAS_LANES)) {
        blank->grain = MAX(picture->grain / FEWER_COLUMNS, 1);
        return !lower_lanes(display, picture) && picture->grain > 1;
    }
    double excess = (double)bytes_of(display, picture) / (double)most_bytes(display);
    blank->tile = MIN(picture->tile * MAX(sqrt(excess), 2), WIDEST_TILE);
    return excess > 1 && picture->tile < WIDEST_TILE;
}

bool grain_make_picture(const View *view, Scope *scope, Table *table, Display display,
                        Picture *picture)
{
    size_t grain = pixels_grain(display);
    picture->grain = view_can(view, HAS_LANES) ? grain : 0;
    /* A cell of a heat map has two pixels each way at least. */
    picture->tile = grain ? 2 / (double)grain : 0;
    for (Picture blank = *picture; view_picture(view, scope, table, picture); *picture = blank) {
        if (!coarsen(display, view, picture, &blank))
            return true;
        picture_free(picture);
    }
    return false;
}
