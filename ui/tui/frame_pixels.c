#include "ui/tui/frame_pixels.h"

#include "export/kitty.h"

void frame_pixels_free(FramePixels *pixels)
{
    raster_free(&pixels->shown);
    raster_free(&pixels->wanted);
    raster_free(&pixels->whole);
    free(pixels->sent.at);
}

static void keep_pictures(FramePixels *pixels, size_t count, Buffer *bytes)
{
    for (; pixels->pictures > count; pixels->pictures--)
        kitty_delete(pixels->pictures, bytes);
    pixels->pictures = count;
}

void frame_pixels_forget(FramePixels *pixels, Buffer *bytes)
{
    keep_pictures(pixels, 0, bytes);
    raster_free(&pixels->shown);
    raster_free(&pixels->whole);
}

/* It lengthens the patch above, if that is just as wide. */
static void add_patch(Regions *patches, Region row)
{
    EACH (patch, *patches) {
        if (patch->x == row.x && patch->width == row.width && patch->y + patch->height == row.y) {
            patch->height++;
            return;
        }
    }
    *PUSH(*patches) = row;
}

/* Returns false if so much differs that all of it is better sent. `written` may be NULL. */
static bool find_patches(const Canvas *canvas, const Raster *before, const Raster *after,
                         const bool *written, Regions *patches)
{
    enum { BRIDGED_CELLS = 2 };
    Region plot = canvas->plot;
    size_t area = 0, most = plot.width * plot.height / 2;
    if (!raster_is_like(before, after))
        return false;
    for (size_t y = 0; y < plot.height && area <= most; y++) {
        bool differs = raster_differs(
            before, after, display_pixels(canvas->display, (Region){0, y, plot.width, 1}));
        Region run = {0, y, 0, 1};
        for (size_t x = 0; x <= plot.width + BRIDGED_CELLS; x++) {
            Region cell = display_pixels(canvas->display, (Region){x, y, 1, 1});
            if (x < plot.width && ((written && written[y * plot.width + x]) ||
                                   (differs && raster_differs(before, after, cell)))) {
                /* No patch can make a hole in what lies under it. */
                if (*raster_at(after, cell.x, cell.y) == RASTER_HOLE)
                    return false;
                run.x = run.width ? run.x : x;
                run.width = x + 1 - run.x;
            } else if (run.width && x >= run.x + run.width + BRIDGED_CELLS) {
                add_patch(patches, run);
                area += run.width;
                run.width = 0;
            }
        }
    }
    return area <= most;
}

static void send_patches(FramePixels *pixels, const Canvas *canvas, size_t first_number,
                         Buffer *bytes)
{
    for (size_t i = 0; i < pixels->sent.count; i++) {
        Region cells = pixels->sent.at[i];
        buffer_format(bytes, "\033[%zu;%zuH", canvas->plot.y + cells.y + 1,
                      canvas->plot.x + cells.x + 1);
        graphics_write(canvas->display, &pixels->wanted, cells, first_number + i, bytes);
    }
}

/* Returns whether they are the whole plot. */
static bool choose_patches(FramePixels *pixels, const Canvas *canvas, const Raster *before,
                           const bool *written)
{
    Regions patches = {0};
    bool whole = !find_patches(canvas, before, &pixels->wanted, written, &patches);
    if (whole) {
        patches.count = 0;
        *PUSH(patches) = (Region){0, 0, canvas->plot.width, canvas->plot.height};
    }
    EACH (patch, patches)
        graphics_split(canvas->display, *patch, &pixels->sent);
    free(patches.at);
    return whole;
}

static void change_kitty(FramePixels *pixels, const Canvas *canvas, Buffer *bytes)
{
    const Raster *wanted = &pixels->wanted;
    if (raster_is_like(&pixels->shown, wanted) &&
        !raster_differs(&pixels->shown, wanted, (Region){0, 0, wanted->width, wanted->height}))
        return;
    bool whole = choose_patches(pixels, canvas, &pixels->whole, NULL);
    if (whole)
        raster_copy(&pixels->whole, wanted);
    send_patches(pixels, canvas, whole ? 1 : 2, bytes);
    keep_pictures(pixels, pixels->sent.count + !whole, bytes);
}

void frame_pixels_change(FramePixels *pixels, const Canvas *canvas, const bool *written,
                         Buffer *bytes)
{
    pixels->sent.count = 0;
    graphics_cut_out(&pixels->wanted, canvas);
    if (canvas->display.graphics == GRAPHICS_KITTY) {
        change_kitty(pixels, canvas, bytes);
    } else {
        choose_patches(pixels, canvas, &pixels->shown, written);
        send_patches(pixels, canvas, 0, bytes);
    }
    Raster former = pixels->shown;
    pixels->shown = pixels->wanted;
    pixels->wanted = former;
}
