#include "export/svg.h"

#include "base/escape.h"
#include "base/sort.h"

#include <math.h>

static double rounded(double number)
{
    return round(number * 100) / 100;
}

/* One path for each colour of the layer, which is far shorter than an element for each box. */
static void add_boxes(const Shape *boxes, size_t count, Buffer *out)
{
    Keyed *order = NEW_RAW(Keyed, count);
    for (size_t i = 0; i < count; i++)
        order[i] = (Keyed){boxes[i].colour, i};
    sort_keyed(order, count);
    Point pen = {0};
    for (size_t i = 0; i < count; i++) {
        const Shape *box = &boxes[order[i].item];
        if (!i || order[i].key != order[i - 1].key) {
            buffer_format(out, "<path fill=\"#%06x\" d=\"", box->colour & 0xffffff);
            pen = (Point){0};
        }
        Point corner = {rounded(box->x), rounded(box->y)};
        double width = rounded(box->to_x) - corner.x;
        buffer_format(out, "m%g %gh%gv%gh%gz", rounded(corner.x - pen.x), rounded(corner.y - pen.y),
                      width, rounded(box->to_y) - corner.y, -width);
        pen = corner;
        if (i + 1 == count || order[i].key != order[i + 1].key)
            buffer_string(out, "\"/>\n");
    }
    free(order);
}

static void add_lines(const Shape *lines, size_t count, Buffer *out)
{
    buffer_format(out,
                  "<path fill=\"none\" stroke=\"#%06x\" stroke-width=\"%g\" "
                  "shape-rendering=\"auto\" d=\"",
                  lines->colour & 0xffffff, rounded(lines->size));
    for (const Shape *line = lines; line < lines + count; line++) {
        if (line == lines || line->x != line[-1].to_x || line->y != line[-1].to_y)
            buffer_format(out, "M%g %g", rounded(line->x), rounded(line->y));
        buffer_format(out, "L%g %g", rounded(line->to_x), rounded(line->to_y));
    }
    buffer_string(out, "\"/>\n");
}

/* Not every program that reads SVG can centre a text on its height. */
static void add_text(const Shape *text, Buffer *out)
{
    static const char *const ANCHORS[] = {[ANCHOR_START] = "",
                                          [ANCHOR_MIDDLE] = " text-anchor=\"middle\"",
                                          [ANCHOR_END] = " text-anchor=\"end\""};
    buffer_format(out, "<text x=\"%g\" y=\"%g\" font-size=\"%g\" fill=\"#%06x\"%s%s>",
                  rounded(text->x), rounded(text->y + 0.35 * text->size), rounded(text->size),
                  text->colour & 0xffffff, ANCHORS[text->anchor],
                  text->bold ? " font-weight=\"bold\"" : "");
    escape_xml(out, text->text);
    buffer_string(out, "</text>\n");
}

static bool share_an_element(const Shape *a, const Shape *b)
{
    return a->kind == b->kind &&
           (a->kind == SHAPE_BOX
                ? a->layer == b->layer
                : a->kind == SHAPE_LINE && a->colour == b->colour && a->size == b->size);
}

void svg_write(const Shapes *shapes, double width, double height, Buffer *buffer)
{
    buffer_format(buffer,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
                  "viewBox=\"0 0 %.0f %.0f\" font-family=\"" FONT_FAMILY "\" "
                  "shape-rendering=\"crispEdges\" stroke-linecap=\"round\" "
                  "stroke-linejoin=\"round\">\n"
                  "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
                  width, height, width, height);
    for (size_t first = 0, end; first < shapes->all.count; first = end) {
        const Shape *shape = &shapes->all.at[first];
        for (end = first + 1;
             end < shapes->all.count && share_an_element(shape, &shapes->all.at[end]);)
            end++;
        if (shape->kind == SHAPE_TEXT)
            add_text(shape, buffer);
        else
            (shape->kind == SHAPE_BOX ? add_boxes : add_lines)(shape, end - first, buffer);
    }
    buffer_string(buffer, "</svg>\n");
}
