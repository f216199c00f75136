/* A canvas that has pixels, as lines for a terminal that scrolls. */
#pragma once

#include "export/canvas.h"

/* `screen_rows` is the height of the terminal, or 0 if that is unknown. */
void print_pixels(const Canvas *canvas, size_t screen_rows, Buffer *buffer);
