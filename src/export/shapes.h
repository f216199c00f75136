/* Boxes, lines and texts on a plane, from which both SVG and pixels are made. Later ones lie over
 * earlier ones. The unit is a pixel, and y grows downwards. */
#pragma once

#include "export/font.h"

typedef enum { SHAPE_BOX, SHAPE_LINE, SHAPE_TEXT } ShapeKind;

typedef struct {
    ShapeKind kind;
    Colour colour;
    float x, y;       /* a box's upper left corner, a line's start, the middle of a text's height */
    float to_x, to_y; /* the other corner or end */
    float size;       /* the width of a line, or the height of a font */
    uint32_t layer;   /* boxes of one layer do not overlap, so they can be drawn in any order */
    Anchor anchor;
    bool bold;
    Text text;
} Shape;

typedef struct {
    ARRAY(Shape) all;
    uint32_t layer; /* of the boxes that are added next */
} Shapes;

typedef struct {
    double x, y, width, height;
} Rectangle;

typedef struct {
    double x, y;
} Point;

void shapes_free(Shapes *shapes);
/* A box of the present layer. It is joined to the last one if it continues that to the right. */
void shapes_tile(Shapes *shapes, Rectangle place, Colour colour);
/* A box in a layer of its own. */
void shapes_box(Shapes *shapes, Rectangle place, Colour colour);
/* Four boxes, just inside the place. */
void shapes_outline(Shapes *shapes, Rectangle place, double thickness, Colour colour);
void shapes_line(Shapes *shapes, Point from, Point to, double thickness, Colour colour);
/* The text is not copied. */
void shapes_text(Shapes *shapes, Point place, Text text, Font font);
