/* The columns of a table as people see them, in print and on the screen. */
#pragma once

#include "views/view.h"

enum { COLUMN_GAP = 2, BAR_WIDTH = 12 };

typedef struct {
    size_t index; /* in the table */
    size_t width;
    bool right;
    double largest;      /* fills the bar, if it has one */
    size_t figure_width; /* of its cells alone, without a bar or a title */
    bool filled;         /* in some row that was measured */
} TextColumn;

typedef struct {
    const Table *table;
    TextColumn *columns; /* in the table's arena */
    size_t count;
    ColumnSet wanted;
    int depth; /* the column that indents, or -1 */
} TextLayout;

/* Chooses the columns, and measures them on up to `sample` rows from each end of the table. */
void layout_begin(TextLayout *layout, Table *table, uint64_t sample);
/* Widens the columns for these rows. */
void layout_measure(TextLayout *layout, const Cell *cells, size_t rows);
/* Appends one cell of a row, with its indent and its bar but no padding. Returns its width. */
size_t layout_cell(const TextLayout *layout, const TextColumn *column, const Cell *row,
                   Buffer *buffer);
/* Appends the bar of a cell. */
void layout_bar(const Column *about, const TextColumn *column, Cell cell, size_t width,
                Buffer *buffer);
/* For people, so a symbol is demangled. */
Text layout_title(const Table *table, const Column *column);
/* A cell of a footer, or its label in the first column. */
void layout_footer_cell(const TextLayout *layout, const TextColumn *column, const FooterRow *row,
                        Buffer *buffer);
/* The blanks in front of the row's indented column. */
size_t layout_indent(const TextLayout *layout, const Cell *row);
