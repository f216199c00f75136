/* What charts add to the plain bands, as characters: boxes, texts in cells, ranges and remarks. */
#pragma once

#include "export/canvas.h"
#include "views/picture.h"

/* The cells of a band, without its label. */
typedef struct {
    size_t x, y, width, height;
} Plot;

/* Goes over what has been painted there for the band's kind. */
void paint_chart(Canvas *canvas, Plot plot, const Picture *picture, const Band *band);
