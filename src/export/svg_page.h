/* A picture as a figure for a paper: its sheet, with a title, labels, an axis and a legend. */
#pragma once

#include "base/buffer.h"
#include "views/picture.h"

/* What the user asks of it. A size of 0 follows from the picture, and never from the trace. */
typedef struct {
    size_t width, height; /* in pixels */
    const char *title;    /* NULL for the view's own */
} SvgRequest;

/* The picture for a view to fill in. */
Picture svg_page_blank(SvgRequest request);
/* How many columns fit beside the labels of this picture. */
size_t svg_page_columns(const Picture *picture, SvgRequest request);
void svg_page_write(const Picture *picture, SvgRequest request, Buffer *buffer);
