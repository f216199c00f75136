/* Running text, and the lines of a report, as characters. */
#pragma once

#include "export/canvas.h"
#include "export/line_shape.h"
#include "views/report.h"

/* Returns the rows that are needed at the canvas's width, and paints those above row `end`. */
size_t prose_wrap(Canvas *canvas, size_t x, size_t y, size_t end, Text text, Style style);
/* Paints at the top of the canvas, across its width, and returns the rows that are needed. A canvas
 * of no height only measures. */
size_t prose_line(Canvas *canvas, const ReportLine *line, const LineShape *shape);
