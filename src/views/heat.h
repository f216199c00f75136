/* A heat map of a table by two of its columns. Where there is no room for every value of one,
 * neighbouring values share a cell. */
#pragma once

#include "views/view.h"

typedef struct {
    size_t column;
    ARRAY(Cell) keys; /* in order; the view may add some that no row has */
    size_t parts;
} HeatAxis;

typedef struct {
    HeatAxis down, across;
    size_t count_column, amount_column;
    bool square; /* both axes have the same keys */
    bool rooted; /* colours go by the square root, so that small amounts show */
    const Table *table;
    double *counts, *amounts;
    double most;
} Heat;

/* Adds the bands. Returns a copy that lasts as long as the picture, which is also picture->own. */
const Heat *heat_draw(Heat plan, Table *table, Picture *picture);

/* The index of the first key of a part. One past the last part gives the number of keys. */
size_t heat_first(const HeatAxis *axis, size_t part);
/* Such as "3", "0-15" or "node-1 +7". */
Text heat_describe(const HeatAxis *axis, size_t part, Arena *arena);
/* A --where for the rows of a part. */
const char *heat_condition(const Heat *heat, const HeatAxis *axis, size_t part, Arena *arena);
