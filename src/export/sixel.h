/* Pixels as DEC's sixels, in which a character is six pixels above one another. */
#pragma once

#include "base/buffer.h"
#include "export/raster.h"

/* In pixels, either way. xterm cuts off what is larger. */
enum { SIXEL_LARGEST = 1000 };
enum { SIXEL_ROWS = 6 };

/* As the terminal will show it, since each channel is sent as a percentage. */
Colour sixel_colour(Colour colour);
/* The picture appears at the cursor, and terminals differ in where they leave that. */
void sixel_write(const Raster *raster, Region region, Buffer *buffer);
