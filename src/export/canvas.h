/* A grid of characters with colours, for the screen and for pictures that are printed. */
#pragma once

#include "base/buffer.h"
#include "export/raster.h"

/* A Colour may also be one of the terminal's own eight, which suit its background. 0 is its
 * default. */
enum { TERMINAL_COLOUR = 1 << 25 };
enum { RED = TERMINAL_COLOUR + 1, GREEN, YELLOW, BLUE, MAGENTA };
/* The terminal's own cyan cannot be read on white. */
enum { ACCENT = HAS_COLOUR | 0x0087af };
enum { BOLD = 1, DIM = 2, REVERSE = 4, UNDERLINE = 8 };
/* Not an effect that a terminal knows: the pixels of the plot show in this cell. */
enum { ON_PIXELS = 16 };

typedef struct {
    Colour ink, paper;
    unsigned effects;
} Style;

#define PLAIN ((Style){0, 0, 0})
#define WITH(effects) ((Style){0, 0, effects})

enum { TRUE_COLOURS = 1 << 24 };
typedef enum { GRAPHICS_OFF, GRAPHICS_SIXEL, GRAPHICS_KITTY } Graphics;

/* What the terminal can show. */
typedef struct {
    int colours; /* 0, 8, 256 or TRUE_COLOURS */
    bool ascii;
    size_t width, height;
    bool light;        /* its background; false if that is unknown */
    Colour background; /* 0 if unknown */
    Graphics graphics;
    size_t cell_width, cell_height; /* in pixels */
} Display;

/* Whether what was drawn for one is right for the other. */
bool display_equal(Display a, Display b);

static inline Region display_pixels(Display display, Region cells)
{
    return (Region){cells.x * display.cell_width, cells.y * display.cell_height,
                    cells.width * display.cell_width, cells.height * display.cell_height};
}
/* Whether two lanes can share a row, in half blocks. */
static inline bool display_can_halve(Display display)
{
    return display.colours >= 256 && !display.ascii;
}

typedef struct {
    uint32_t character; /* 0 in the right half of a wide one */
    uint32_t accent;    /* a combining character, or 0 */
    Style style;
} Glyph;

typedef struct {
    Display display;
    Glyph *glyphs;
    Region plot; /* the cells that the raster covers; none if there are no pixels */
    Raster raster;
} Canvas;

void canvas_reset(Canvas *canvas, Display display);
void canvas_free(Canvas *canvas);

/* Whatever falls outside the canvas is dropped. */

/* NULL outside the canvas. */
Glyph *canvas_at(const Canvas *canvas, size_t x, size_t y);
static inline Glyph *canvas_in_plot(const Canvas *canvas, size_t x, size_t y)
{
    return canvas_at(canvas, canvas->plot.x + x, canvas->plot.y + y);
}

void canvas_put(Canvas *canvas, size_t x, size_t y, uint32_t character, Style style);
void canvas_fill(Canvas *canvas, size_t x, size_t y, size_t width, uint32_t character, Style style);
/* Ends in an ellipsis if it needs more than `width` cells. Returns the x after it. */
size_t canvas_text(Canvas *canvas, size_t x, size_t y, size_t width, Text text, Style style);
PRINTF(5)
size_t canvas_format(Canvas *canvas, size_t x, size_t y, Style style, const char *format, ...);
/* Turns the effects on in a run of cells. */
void canvas_emphasise(Canvas *canvas, size_t x, size_t y, size_t width, unsigned effects);

/* Shows the row as the chosen one. */
void canvas_highlight_row(Canvas *canvas, size_t y);

/* Appends the rows as lines, with escape sequences if the display has colours. */
void canvas_print(const Canvas *canvas, Buffer *buffer);

/* Appends the escape sequence that changes the terminal's style from `current`, and updates that.
 */
void canvas_add_style(Buffer *buffer, Style *current, Style style, int colours);
/* The same, followed by the character. */
void canvas_add_glyph(Buffer *buffer, const Glyph *glyph, Style *current, int colours);
/* Replaces all that is not ASCII from `from` on, keeping the width. */
void canvas_make_ascii(Buffer *buffer, size_t from);
/* Appends a bar that fills a share of `width` cells, to an eighth of a cell. */
void canvas_add_bar(Buffer *buffer, double share, size_t width);
/* From -1 to 1, on either side of a line in the middle. */
void canvas_add_signed_bar(Buffer *buffer, double share, size_t width);
