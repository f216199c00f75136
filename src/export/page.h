/* A report, set out in columns and cut or stretched to the room that there is. */
#pragma once

#include "export/canvas.h"
#include "export/line_shape.h"
#include "views/report.h"

#define NO_LINE SIZE_MAX

typedef struct {
    size_t line; /* in the report */
    size_t x, y, width, rows;
    LineShape shape;
} PlacedLine;

typedef struct {
    const Report *report;
    ARRAY(PlacedLine) lines; /* in the order of reading: down one column, and then the next */
    size_t width, rows;
} Page;

/* As much as fits the height, though never less than the lines that are always shown. The chosen
 * line is whole. */
Page page_for_screen(const Report *report, size_t width, size_t height, size_t chosen);
Page page_for_printing(const Report *report, size_t width);
/* One column, in which no line wraps. */
Page page_for_scripts(const Report *report);
void page_free(Page *page);

/* Paints `height` rows from row `top` on, at `y`. */
void page_paint(const Page *page, Canvas *canvas, size_t y, size_t height, size_t top,
                size_t chosen);

/* NULL if the line is not on the page. */
const PlacedLine *page_find(const Page *page, size_t line);

/* These give a line that the cursor can be on. */

/* So many rows further, or as far as there are any. */
size_t page_step(const Page *page, size_t line, bool down, size_t rows);
/* The nearest in the next column, or else the same. */
size_t page_beside(const Page *page, size_t line, bool right);
/* NO_LINE if there is none. */
size_t page_line_at(const Page *page, size_t x, size_t y);
