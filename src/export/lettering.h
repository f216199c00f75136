/* The words on and beside the bands of a sheet. */
#pragma once

#include "export/sheet.h"

enum { LETTERING_SIZE = 12, LETTERING_LINE = 17, LETTERING_GAP = 6 };

/* The widths of the columns of words beside the plot, with their gaps. */
typedef struct {
    double labels, figures; /* on the left */
    double notes, remarks;  /* on the right */
    double scale;           /* less than 1 if the words have to be smaller to fit */
} Margins;

/* Together they are no wider than `most`. */
Margins lettering_margins(const Picture *picture, double most);
/* What had to be cut is kept in the arena. */
void lettering_add(Sheet *sheet, Margins margins, Arena *arena);

Font lettering_font(Anchor anchor);
Font lettering_faint_font(Anchor anchor);
