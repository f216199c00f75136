/* Messages as lines of Braille dots, over lanes that are painted already. */
#pragma once

#include "export/canvas.h"
#include "views/picture.h"

/* `y` is that of the first row below the axis. The lines leave bars, edges and letters whole. Those
 * that `stand_out` are bold, and have marks at their ends. */
void paint_arrows(Canvas *canvas, size_t y, const Picture *picture, const Arrows *arrows,
                  bool stand_out);
/* Puts a mark on a cell's colour. A letter of a name stays. */
void paint_over(Canvas *canvas, size_t x, size_t y, uint32_t mark);
/* Whether the cell shows nothing but one colour. */
bool paint_is_blank(const Glyph *glyph);
