/* Which lane holds the critical path at each time. */
#pragma once

#include "analysis/path_steps.h"
#include "views/view.h"

/* Of the table's rows, each of which is one of the steps. */
void path_picture_draw(const Table *table, const PathStep *steps, Window window, Picture *picture);
void path_picture_inspect(const Row *row, const Picture *picture, size_t band, size_t column,
                          Inspection *inspection);
