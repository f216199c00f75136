/* Pixels of up to 256 colours. */
#pragma once

#include "export/shapes.h"

enum { RASTER_COLOURS = 256 };
/* The first two of the palette. A hole is transparent. */
enum { RASTER_PAPER, RASTER_HOLE };

typedef struct {
    size_t width, height;
    uint8_t *pixels; /* row by row, as places in the palette */
    Colour palette[RASTER_COLOURS];
    size_t colours;
} Raster;

/* A part of a raster, or of a screen. */
typedef struct {
    size_t x, y, width, height;
} Region;

/* All of it is paper. */
void raster_reset(Raster *raster, size_t width, size_t height, Colour paper);
void raster_copy(Raster *raster, const Raster *from);
void raster_free(Raster *raster);
/* Whether they have one size and one palette, so that their pixels can be compared. */
bool raster_is_like(const Raster *a, const Raster *b);
bool raster_differs(const Raster *a, const Raster *b, Region region);
Colour raster_commonest(const Raster *raster, Region region);

static inline uint8_t *raster_at(const Raster *raster, size_t x, size_t y)
{
    return raster->pixels + y * raster->width + x;
}

/* Its place in the palette. Once that is full, the nearest colour stands in. */
uint8_t raster_colour(Raster *raster, Colour colour);
/* Whatever falls outside is dropped. */
void raster_fill(Raster *raster, Region region, uint8_t colour);
/* Draws the boxes and lines. Texts are left to the terminal. */
void raster_draw(Raster *raster, const Shapes *shapes);
