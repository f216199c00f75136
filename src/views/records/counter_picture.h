/* The curves of counters: one for each counter, or for each counter and lane. */
#pragma once

#include "views/view.h"

/* Whether --by asks for a curve for each lane. */
bool counter_picture_is_by_lane(const Request *request);
USE_RESULT bool counter_picture_draw(Scope *scope, Table *table, Picture *picture);
void counter_picture_inspect(const Row *row, const Picture *picture, size_t band, size_t column,
                             Inspection *inspection);
