#include "export/ink.h"

#include "views/colour.h"

#include <math.h>

Style ink_on(Colour paper)
{
    return !paper ? PLAIN : (Style){HAS_COLOUR | (colour_is_light(paper) ? 0 : 0xffffff), paper, 0};
}

Colour ink_paper(Display display)
{
    return display.background ? display.background
                              : HAS_COLOUR | (display.light ? 0xffffff : 0x121212);
}

void ink_part_bar(Canvas *canvas, size_t x, size_t y, size_t width)
{
    for (Glyph *glyph; canvas->display.colours && width-- && (glyph = canvas_at(canvas, x++, y));)
        if (glyph->character == U'█')
            glyph->character = U'▇';
}

Colour ink_tint(const Canvas *canvas, Colour colour, double strength)
{
    Colour paper = ink_paper(canvas->display), mixed = HAS_COLOUR;
    strength *= colour & FAINT_COLOUR ? 0.35 : 1;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        double from = paper >> shift & 255, to = colour >> shift & 255;
        mixed |= (Colour)lround(from + (to - from) * CLAMP(strength, 0, 1)) << shift;
    }
    return mixed;
}
