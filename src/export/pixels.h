/* A picture's plot as pixels on a canvas. Its words stay characters, which the terminal draws. */
#pragma once

#include "export/canvas.h"
#include "views/picture.h"

/* For Picture.grain. */
size_t pixels_grain(Display display);
/* Whether the picture is drawn in pixels there, as timelines and heat maps are. */
bool pixels_suit(Display display, const Picture *picture);

/* The plot takes these cells, in which only its words have been painted. */
void pixels_paint(Canvas *canvas, Region cells, const Picture *picture);

/* These draw over what pixels_paint has drawn of the same picture. */

/* A line down all bands. */
void pixels_paint_rule(Canvas *canvas, const Picture *picture, size_t column, bool is_cursor);
/* With the messages that belong to it. */
void pixels_paint_cursor(Canvas *canvas, const Picture *picture, size_t band, size_t column);
