/* The histogram as a heat map, with a row for each name, rank or lane. */
#pragma once

#include "analysis/histogram.h"
#include "views/view.h"

enum { BIN_NAME, BIN_FROM, BIN_TO, BIN_COUNT, BIN_TOTAL, BIN_TYPE, BIN_RANK, BIN_LANE };

/* What a table of the histogram owns. It has a row for each entry. */
typedef struct {
    Histogram histogram;
    BinWishes wishes;
    Split split;
    size_t value_column; /* or 0 */
    bool is_rate;
    Name drawn_type; /* once there has been a picture */
    bool has_other_types;
} Bins;

/* A --where for the states that have those durations, and meet `others` if that is not NULL. */
const char *histogram_condition(const Trace *trace, const char *others, Time from, Time to,
                                Arena *arena);

/* The view's hooks. */
bool histogram_draw(Scope *scope, Table *table, Picture *picture);
void histogram_inspect(const Row *row, const Picture *picture, size_t band, size_t column,
                       Inspection *inspection);
const char *histogram_zoom(const Picture *picture, size_t column, int direction, Arena *arena,
                           Time *sought);
