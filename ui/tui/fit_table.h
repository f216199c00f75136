/* Which of a table's columns a pane shows, and how wide. */
#pragma once

#include "ui/tui/pane.h"

typedef struct {
    size_t *widths; /* by the layout's columns; 0 for one that is not shown. The caller frees it */
    size_t bar;     /* how much of its column's width a bar has, with the blank before it */
    bool more;      /* there are further columns to scroll to */
    /* The column of prose has no width here, since it takes all from `prose_x` on. */
    const TextColumn *prose;
    size_t prose_x;
    bool prose_below; /* it begins on the line after its row's other cells */
} TableFit;

TableFit fit_table(const Pane *pane, size_t room);
/* A name has its colour in front, or in a tree whether it is folded. */
size_t fit_mark_cells(const Pane *pane, const Column *column);
Text fit_title(const Pane *pane, const Column *column);
