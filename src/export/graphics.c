#include "export/graphics.h"

#include "export/kitty.h"
#include "export/sixel.h"

/* Kitty's pixels lie over the characters, so they need holes. They could lie under them, but
 * without a graphics card that upsets the colours of its whole window. Sixels give way to
 * characters by themselves, though not in all terminals to blanks. */
void graphics_cut_out(Raster *raster, const Canvas *canvas)
{
    bool kitty = canvas->display.graphics == GRAPHICS_KITTY;
    raster_copy(raster, &canvas->raster);
    for (size_t y = 0; y < canvas->plot.height; y++) {
        for (size_t x = 0; x < canvas->plot.width; x++) {
            const Glyph *glyph = canvas_in_plot(canvas, x, y);
            if (!(glyph->style.effects & ON_PIXELS) || (kitty && glyph->character != ' '))
                raster_fill(raster, display_pixels(canvas->display, (Region){x, y, 1, 1}),
                            kitty ? RASTER_HOLE : RASTER_PAPER);
        }
    }
}

void graphics_split(Display display, Region cells, Regions *pieces)
{
    bool sixel = display.graphics == GRAPHICS_SIXEL;
    size_t across = sixel ? SIXEL_LARGEST / display.cell_width : cells.width,
           down =
               sixel ? SIXEL_LARGEST / display.cell_height / SIXEL_ROWS * SIXEL_ROWS : cells.height;
    for (size_t y = 0; y < cells.height; y += down)
        for (size_t x = 0; x < cells.width; x += across)
            *PUSH(*pieces) = (Region){cells.x + x, cells.y + y, MIN(across, cells.width - x),
                                      MIN(down, cells.height - y)};
}

void graphics_write(Display display, const Raster *raster, Region cells, size_t number,
                    Buffer *buffer)
{
    if (display.graphics == GRAPHICS_SIXEL)
        sixel_write(raster, display_pixels(display, cells), buffer);
    else
        kitty_write(raster, display_pixels(display, cells), number, buffer);
}
