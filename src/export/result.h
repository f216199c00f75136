/* A view's result on its way to an output: what every format's writer is given. */
#pragma once

#include "base/output.h"
#include "export/canvas.h"
#include "export/svg_page.h"
#include "views/view.h"

enum { REMARK_BYTES = 512 };

typedef struct {
    const View *view;
    Scope *scope;
    Table *table; /* NULL if the view has none */
    Display display;
    size_t screen_rows; /* of the terminal that is printed on, or 0 */
    SvgRequest svg;
    Output *output;
    bool wraps;                /* long lines of prose, at the display's width */
    char remark[REMARK_BYTES]; /* what the user should know about the files once they are written */
} Export;
