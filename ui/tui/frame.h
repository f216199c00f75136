/* What the terminal shows, and the bytes that turn it into the next canvas. Curses cannot do this
 * part: it has only the colours of the terminal's description, and knows nothing of pixels. */
#pragma once

#include "export/canvas.h"

typedef struct {
    Canvas shown;
    bool corner_scrolls; /* so the last cell of the last row must stay empty */
} Frame;

/* Call when the screen has been cleared. */
void frame_reset(Frame *frame, Display display);
void frame_free(Frame *frame);
/* The canvas has the size of the last reset. */
void frame_change(Frame *frame, const Canvas *canvas, Buffer *bytes);
