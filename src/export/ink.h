/* Colours that suit the terminal's background, and text that can be read on them. */
#pragma once

#include "export/canvas.h"

/* Black or white on that paper, or the terminal's own ink on its own. */
Style ink_on(Colour paper);
/* The background, or a guess at it. */
Colour ink_paper(Display display);
/* Lowers the whole cells of a bar a little, so that bars in successive rows stay apart. */
void ink_part_bar(Canvas *canvas, size_t x, size_t y, size_t width);
/* From the background, at a strength of 0, to the colour itself. A faint one stays weaker. */
Colour ink_tint(const Canvas *canvas, Colour colour, double strength);
