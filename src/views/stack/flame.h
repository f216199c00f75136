/* The flame graph of a table of calls, which hangs from the top. */
#pragma once

#include "views/view.h"

/* Sets picture->own to the node of each cell. */
bool flame_draw(Scope *scope, Table *table, Picture *picture);
void flame_inspect(const Row *row, const Picture *picture, size_t band, size_t column,
                   Inspection *inspection);
