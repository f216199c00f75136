#include "export/shapes.h"

void shapes_free(Shapes *shapes)
{
    free(shapes->all.at);
    *shapes = (Shapes){0};
}

static Shape shape_between(ShapeKind kind, Point from, Point to, Colour colour)
{
    return (Shape){.kind = kind,
                   .colour = colour,
                   .x = (float)from.x,
                   .y = (float)from.y,
                   .to_x = (float)to.x,
                   .to_y = (float)to.y};
}

void shapes_tile(Shapes *shapes, Rectangle place, Colour colour)
{
    if (!colour || !(place.width > 0 && place.height > 0))
        return;
    Shape box = shape_between(SHAPE_BOX, (Point){place.x, place.y},
                              (Point){place.x + place.width, place.y + place.height}, colour);
    box.layer = shapes->layer;
    Shape *last = shapes->all.count ? &LAST(shapes->all) : NULL;
    if (last && last->kind == SHAPE_BOX && last->layer == box.layer && last->colour == colour &&
        last->to_x == box.x && last->y == box.y && last->to_y == box.to_y)
        last->to_x = box.to_x;
    else
        *PUSH(shapes->all) = box;
}

void shapes_box(Shapes *shapes, Rectangle place, Colour colour)
{
    shapes->layer++;
    shapes_tile(shapes, place, colour);
    shapes->layer++;
}

void shapes_outline(Shapes *shapes, Rectangle place, double thickness, Colour colour)
{
    double right = place.x + place.width - thickness, bottom = place.y + place.height - thickness;
    shapes_box(shapes, (Rectangle){place.x, place.y, place.width, thickness}, colour);
    shapes_box(shapes, (Rectangle){place.x, bottom, place.width, thickness}, colour);
    shapes_box(shapes, (Rectangle){place.x, place.y, thickness, place.height}, colour);
    shapes_box(shapes, (Rectangle){right, place.y, thickness, place.height}, colour);
}

void shapes_line(Shapes *shapes, Point from, Point to, double thickness, Colour colour)
{
    *PUSH(shapes->all) = shape_between(SHAPE_LINE, from, to, colour);
    LAST(shapes->all).size = (float)thickness;
}

void shapes_text(Shapes *shapes, Point place, Text text, Font font)
{
    if (!text.size)
        return;
    Shape shape = shape_between(SHAPE_TEXT, place, place, font.colour);
    shape.size = (float)font.size;
    shape.anchor = font.anchor;
    shape.bold = font.bold;
    shape.text = text;
    *PUSH(shapes->all) = shape;
}
