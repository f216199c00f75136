/* The lettering of SVG, and how much room it takes. */
#pragma once

#include "trace/names.h"

/* All three have the same widths. */
#define FONT_FAMILY "Helvetica, Arial, 'Liberation Sans', sans-serif"

/* Which part of a text is at its place. */
typedef enum { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END } Anchor;

typedef struct {
    Colour colour;
    double size;
    Anchor anchor;
    bool bold;
} Font;

/* In pixels, and rather too much than too little. */
double font_width(Font font, Text text);
/* The text, or as much as fits with an ellipsis. */
Text font_cut(Font font, Text text, double width, Arena *arena);
/* Removes and returns the words that fit on one line. */
Text font_take_line(Font font, Text *text, double width);
/* The same for a name in a program, whose words are joined. It is empty if not one word fits. */
Text font_take_name_line(Font font, Text *name, double width);
