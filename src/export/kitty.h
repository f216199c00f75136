/* Pixels in kitty's graphics protocol. The terminal is told not to answer. */
#pragma once

#include "base/buffer.h"
#include "export/raster.h"

/* The picture appears at the cursor, which stays. It lies over the text, and over those with
 * smaller numbers. It replaces that of the same number, unless that is 0. */
void kitty_write(const Raster *raster, Region region, size_t number, Buffer *buffer);
/* Removes the picture and frees its memory. */
void kitty_delete(size_t number, Buffer *buffer);
