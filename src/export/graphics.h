/* Parts of a raster in the terminal's protocol. Their places are in cells, from its corner. */
#pragma once

#include "export/canvas.h"

typedef ARRAY(Region) Regions;

/* Copies the canvas's pixels, less those that would hide its characters. */
void graphics_cut_out(Raster *raster, const Canvas *canvas);
/* Appends the region, in pieces if it is more than the terminal takes at once. */
void graphics_split(Display display, Region cells, Regions *pieces);
/* It appears at the cursor, whose place is then unknown. `number` is as for kitty_write. */
void graphics_write(Display display, const Raster *raster, Region cells, size_t number,
                    Buffer *buffer);
