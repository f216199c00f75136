/* What the terminal shows, and the bytes that turn it into the next canvas. Curses cannot do this
 * part: it has only the colours of the terminal's description, and knows nothing of pixels. */
#pragma once

#include "ui/tui/frame_pixels.h"

typedef struct {
    Canvas shown;
    FramePixels pixels;
    int colours;         /* in which it was sent */
    bool corner_scrolls; /* so the last cell of the last row must stay empty */
} Frame;

/* If not, the screen has to be cleared, which is the one sure way to be rid of sixels. */
bool frame_fits(const Frame *frame, const Canvas *canvas);
/* Call before the screen is cleared for that canvas. */
void frame_reset(Frame *frame, const Canvas *next, Buffer *bytes);
void frame_free(Frame *frame);
/* The canvas must fit. */
void frame_change(Frame *frame, const Canvas *canvas, Buffer *bytes);
