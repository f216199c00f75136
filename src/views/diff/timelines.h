/* The timelines of all runs of a comparison, one above the other on one axis. */
#pragma once

#include "views/view.h"

/* The axis is as long as the longest run's window, and becomes the scope's window. */
USE_RESULT bool timelines_draw(Scope *scope, Picture *picture);
void timelines_inspect(const Row *row, const Picture *picture, size_t band, size_t column,
                       Inspection *inspection);
