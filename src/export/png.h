/* Pixels as PNG. A build may have no library that compresses, and runs of one colour are all that
 * these pictures need. */
#pragma once

#include "base/buffer.h"
#include "export/raster.h"

void png_write(const Raster *raster, Region region, Buffer *buffer);
