/* The small charts of a report as characters: strips, with their ruler and their legend. */
#pragma once

#include "export/canvas.h"
#include "export/line_shape.h"
#include "views/report.h"

/* As prose_line, with the label at `x`. */
size_t strip_paint(Canvas *canvas, size_t x, const ReportLine *line, const LineShape *shape);
