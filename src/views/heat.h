/* A heat map of a stored table by two of its columns. Where there is no room for every value of
 * one, neighbouring values share a cell. */
#pragma once

#include "views/view.h"

typedef struct {
    size_t column;
    ARRAY(Cell) keys; /* in order; the view may add some that no row has */
    size_t parts;
} HeatAxis;

typedef struct {
    double count, amount;
    double weighted, weight; /* of the values, by the amounts */
    uint64_t row;            /* the position of that with the greatest amount */
} HeatCell;

typedef struct {
    HeatAxis down, across;
    size_t count_column, amount_column;
    size_t value_column; /* if not 0, colours go by its mean, and not by the amounts */
    bool square;         /* both axes have the same keys */
    bool rooted;         /* colours go by the square root, so that small amounts show */
    bool ranked; /* the rows go by their amounts, and scroll where others would share a cell */
    bool (*leaves_out)(const Table *table, const Cell *row); /* may be NULL */
    size_t spare_rows; /* to leave free below, if that hides no row */

    const Table *table;
    HeatCell *cells;
    double most;         /* of the amounts */
    double low, high;    /* of the values that hold most of the amounts; NaN if there are none */
    bool below, above;   /* some values lie beyond those */
    size_t left_out;     /* keys of a ranked axis */
    size_t width, grain; /* of the picture for which it was made */
} Heat;

/* Adds the bands. Returns a copy that lasts as long as the picture, which is also picture->own. */
const Heat *heat_draw(Heat plan, Table *table, Picture *picture);
/* Writes each cell's count or amount in it, if all of them fit. Returns whether they did. */
bool heat_add_figures(const Heat *heat, Picture *picture, bool amounts, Unit unit);
/* Names each column, as far as there is room. */
void heat_name_columns(const Heat *heat, Picture *picture);

static inline const HeatCell *heat_cell(const Heat *heat, size_t band, size_t column)
{
    return &heat->cells[band * heat->across.parts + column];
}

/* The index of the first key of a part. One past the last part gives the number of keys. */
size_t heat_first(const HeatAxis *axis, size_t part);
/* Such as "3", "0-15" or "node-1 +7". */
Text heat_describe(const Heat *heat, const HeatAxis *axis, size_t part, Arena *arena);
/* A --where for the rows of a part. */
const char *heat_condition(const Heat *heat, const HeatAxis *axis, size_t part, Arena *arena);
