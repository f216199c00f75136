/* A grid of characters with colours, for the screen and for pictures that are printed. */
#pragma once

#include "base/buffer.h"
#include "trace/names.h"

/* A Colour may also be one of the terminal's own eight, which suit its background. 0 is its
 * default. */
enum { TERMINAL_COLOUR = 1 << 25 };
enum { RED = TERMINAL_COLOUR + 1, GREEN, YELLOW, BLUE, MAGENTA };
/* The terminal's own cyan cannot be read on white. */
enum { ACCENT = HAS_COLOUR | 0x0087af };
enum { BOLD = 1, DIM = 2, REVERSE = 4, UNDERLINE = 8 };

typedef struct {
    Colour ink, paper;
    unsigned effects;
} Style;

#define PLAIN ((Style){0, 0, 0})
#define WITH(effects) ((Style){0, 0, effects})

/* What the terminal can show. */
typedef struct {
    int colours; /* 0, 8 or 256 */
    bool ascii;
    size_t width, height;
} Display;

typedef struct {
    uint32_t character; /* 0 in the right half of a wide one */
    uint32_t accent;    /* a combining character, or 0 */
    Style style;
} Glyph;

typedef struct {
    Display display;
    Glyph *glyphs;
} Canvas;

void canvas_reset(Canvas *canvas, Display display);
void canvas_free(Canvas *canvas);

/* Whatever falls outside the canvas is dropped. */

/* NULL outside the canvas. */
Glyph *canvas_at(const Canvas *canvas, size_t x, size_t y);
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

/* The terminal's number for a colour, or -1 for its default. */
int canvas_colour_number(Colour colour, int colours);
/* Replaces all that is not ASCII from `from` on, keeping the width. */
void canvas_make_ascii(Buffer *buffer, size_t from);
/* Appends a bar that fills a share of `width` cells, to an eighth of a cell. */
void canvas_add_bar(Buffer *buffer, double share, size_t width);
