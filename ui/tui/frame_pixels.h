/* The pixels that the terminal shows, and the patches that turn them into those of the next canvas.
 * A patch is made of whole cells, so moving the cursor sends only the cells that it crosses. */
#pragma once

#include "export/graphics.h"

typedef struct {
    Raster shown, wanted;
    /* Kitty keeps every picture until it is deleted, so there all patches lie on one whole picture,
     * and each frame replaces them. */
    Raster whole;
    size_t pictures; /* that kitty has, with numbers from 1 */
    Regions sent;    /* for the last frame, in cells from the corner of the plot */
} FramePixels;

void frame_pixels_free(FramePixels *pixels);
/* Appends what removes kitty's pictures. Sixels go when the screen is cleared. */
void frame_pixels_forget(FramePixels *pixels, Buffer *bytes);
/* `written` says for each cell of the plot whether a character has just been put there. */
void frame_pixels_change(FramePixels *pixels, const Canvas *canvas, const bool *written,
                         Buffer *bytes);
