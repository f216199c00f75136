/* A picture as SVG. Its size depends on the picture's columns and bands, never on the trace. */
#pragma once

#include "base/buffer.h"
#include "views/picture.h"

enum { SVG_COLUMNS = 800, SVG_ROWS = 256 };

void svg_write(const Picture *picture, Buffer *buffer);
