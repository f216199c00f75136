/* Bar charts: of any table that has a column marked for it, and stacked ones. */
#pragma once

#include "table/table.h"
#include "views/picture.h"

typedef void RowVisitor(void *context, const Cell *cells);
/* Changes the label or the remark of a row's bar. */
typedef void BarWording(const Table *table, const Cell *cells, Picture *picture, Band *band);

void bars_of_table(Table *table, Picture *picture);
void bars_of_table_worded(Table *table, Picture *picture, BarWording *wording);

/* Visits the rows that the picture has room for, from its `scroll` on. Each must get one band. */
void bars_each_row(Table *table, Picture *picture, RowVisitor *visit, void *context);
/* The greatest size in the column, over all rows, so that the scale stays as the picture scrolls.
 * A table has only one such column. */
double bars_largest(Table *table, size_t column);
/* Call once the bands are there, with their values and boxes in the unit. It adds an axis with
 * round ticks that reaches `largest`, and scales them to that. */
void bars_scale(Picture *picture, double largest, Unit unit);
/* Call once the bands are there. It makes room for their labels, notes and remarks. */
void bars_lay_out(Picture *picture);

/* One of the things of which stacked bars are made. */
typedef struct {
    Text label;
    Colour colour;
    char letter;
} BarPart;

/* Puts it in the legend too. */
BarPart bars_add_part(Picture *picture, Text label, Colour colour, Text figure);
/* A stacked bar, with an amount for each part. The boxes are labelled with `texts`, or
 * with the amounts as shares if that is NULL. */
Band *bars_add_stack(Picture *picture, Text label, const BarPart *parts, const double *shares,
                     const Text *texts, size_t count);
