/* A picture's bands and messages as shapes. This is the geometry that SVG and pixels share. */
#pragma once

#include "export/shapes.h"
#include "views/picture.h"

/* The caller says where things lie. */
typedef struct {
    const Picture *picture;
    Rectangle plot;    /* around all bands */
    Rectangle *places; /* of each band; one that is drawn over another has the same */
    Colour paper, ink;
    double hair;   /* the thinnest line that can be seen; edges fall on multiples of it */
    bool seamless; /* the cells of a heat map have no gaps between them */
    Shapes shapes;
} Sheet;

void sheet_free(Sheet *sheet);
/* Adds all that is drawn inside the plot, but for words. */
void sheet_draw(Sheet *sheet);
void sheet_draw_arrows(Sheet *sheet, const Arrows *arrows, double thickness, Colour colour);

/* `at` runs from 0 to 1 along the axis. */
double sheet_x(const Sheet *sheet, double at);
double sheet_column_x(const Sheet *sheet, size_t column);
/* The part of a band's place that is filled, which leaves a gap to its neighbours. */
Rectangle sheet_body(const Sheet *sheet, size_t band);
double sheet_level_y(const Sheet *sheet, size_t band, double level);
/* What a colour of the picture looks like on this paper. */
Colour sheet_colour(const Sheet *sheet, Colour colour);
Colour sheet_heat(double level);
/* From the paper at 0 to the ink at 1. */
Colour sheet_grey(const Sheet *sheet, double strength);
/* The arrowhead of MARK_OPEN, in the middle of the body's height. */
void sheet_draw_open_end(Sheet *sheet, double tip, Rectangle body);
