/* A report as characters. */
#pragma once

#include "export/canvas.h"
#include "views/report.h"

/* Both return the rows that are needed at the canvas's width, and paint those above row `end`. */

size_t prose_wrap(Canvas *canvas, size_t x, size_t y, size_t end, Text text, Style style);
size_t prose_line(Canvas *canvas, size_t y, size_t end, const Trace *trace, const Report *report,
                  size_t index);
