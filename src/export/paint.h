/* A picture as characters. */
#pragma once

#include "export/canvas.h"
#include "views/picture.h"

/* The axis takes the first row, and the bands follow it. */

/* The rows of all the bands before this one. */
size_t paint_band_row(const Picture *picture, size_t band);
/* Where a column begins. */
size_t paint_column_x(const Picture *picture, size_t column);

/* The title, and how to read the picture. */
void paint_caption(Canvas *canvas, size_t y, const Picture *picture);
void paint_axis(Canvas *canvas, size_t y, const Picture *picture);
/* The row of a band that has its label, counted from its first. */
size_t paint_label_row(const Picture *picture, const Band *band);
/* What stands in the gutter beside a band that begins in that row. */
void paint_label(Canvas *canvas, size_t top, size_t height, const Picture *picture,
                 const Band *band);
/* Paints the bands that fit in `rows`. */
void paint_bands(Canvas *canvas, size_t y, size_t rows, const Picture *picture);
/* Returns how many of `rows` it used. */
size_t paint_legend(Canvas *canvas, size_t y, size_t rows, const Picture *picture);
