#include "export/raster.h"

#include <math.h>

void raster_reset(Raster *raster, size_t width, size_t height, Colour paper)
{
    raster->pixels =
        memset(memory_resize(raster->pixels, width * height + 1, 1), 0, width * height);
    raster->width = width;
    raster->height = height;
    raster->palette[RASTER_PAPER] = paper;
    raster->palette[RASTER_HOLE] = 0;
    raster->colours = RASTER_HOLE + 1;
}

void raster_copy(Raster *raster, const Raster *from)
{
    size_t size = from->width * from->height;
    uint8_t *pixels = memory_resize(raster->pixels, size + 1, 1);
    *raster = *from;
    raster->pixels = size ? memcpy(pixels, from->pixels, size) : pixels;
}

void raster_free(Raster *raster)
{
    free(raster->pixels);
    *raster = (Raster){0};
}

bool raster_is_like(const Raster *a, const Raster *b)
{
    return a->width == b->width && a->height == b->height && a->colours == b->colours &&
           memcmp(a->palette, b->palette, a->colours * sizeof(Colour)) == 0;
}

bool raster_differs(const Raster *a, const Raster *b, Region region)
{
    for (size_t y = region.y; y < region.y + region.height; y++)
        if (memcmp(raster_at(a, region.x, y), raster_at(b, region.x, y), region.width) != 0)
            return true;
    return false;
}

Colour raster_commonest(const Raster *raster, Region region)
{
    uint32_t counts[RASTER_COLOURS] = {0};
    uint8_t best = 0;
    for (size_t y = region.y; y < region.y + region.height; y++) {
        for (size_t x = region.x; x < region.x + region.width; x++) {
            uint8_t colour = *raster_at(raster, x, y);
            best = ++counts[colour] > counts[best] ? colour : best;
        }
    }
    return raster->palette[best];
}

static int distance(Colour a, Colour b)
{
    int sum = 0;
    for (unsigned shift = 0; shift < 24; shift += 8)
        sum += abs((int)(a >> shift & 255) - (int)(b >> shift & 255));
    return sum;
}

uint8_t raster_colour(Raster *raster, Colour colour)
{
    for (size_t i = 0; i < raster->colours; i++)
        if (raster->palette[i] == colour)
            return (uint8_t)i;
    if (raster->colours < RASTER_COLOURS) {
        raster->palette[raster->colours] = colour;
        return (uint8_t)raster->colours++;
    }
    size_t best = RASTER_PAPER;
    for (size_t i = RASTER_HOLE + 1; i < RASTER_COLOURS; i++)
        if (distance(raster->palette[i], colour) < distance(raster->palette[best], colour))
            best = i;
    return (uint8_t)best;
}

void raster_fill(Raster *raster, Region region, uint8_t colour)
{
    size_t right = MIN(region.x + region.width, raster->width),
           bottom = MIN(region.y + region.height, raster->height);
    for (size_t y = region.y; y < bottom && region.x < right; y++) {
        if (right == region.x + 1)
            *raster_at(raster, region.x, y) = colour;
        else
            memset(raster_at(raster, region.x, y), colour, right - region.x);
    }
}

static size_t pixel_at(float place)
{
    return place > 0 ? (size_t)(place + 0.5F) : 0;
}

static void draw_box(Raster *raster, float x, float y, float to_x, float to_y, uint8_t colour)
{
    raster_fill(raster,
                (Region){pixel_at(x), pixel_at(y), pixel_at(to_x) - pixel_at(x),
                         pixel_at(to_y) - pixel_at(y)},
                colour);
}

/* A square pen is put down once for each pixel of the longer extent. */
static void draw_line(Raster *raster, const Shape *line, uint8_t colour)
{
    float across = line->to_x - line->x, down = line->to_y - line->y,
          pen = MAX(roundf(line->size), 1);
    size_t steps = (size_t)ceilf(MAX(MAX(fabsf(across), fabsf(down)), 1));
    for (size_t step = 0; step <= steps; step++) {
        float part = (float)step / (float)steps, x = line->x + across * part - pen / 2,
              y = line->y + down * part - pen / 2;
        draw_box(raster, x, y, x + pen, y + pen, colour);
    }
}

void raster_draw(Raster *raster, const Shapes *shapes)
{
    EACH (shape, shapes->all) {
        if (shape->kind == SHAPE_BOX)
            draw_box(raster, shape->x, shape->y, shape->to_x, shape->to_y,
                     raster_colour(raster, shape->colour));
        else if (shape->kind == SHAPE_LINE)
            draw_line(raster, shape, raster_colour(raster, shape->colour));
    }
}
