#include "export/paint_arrows.h"

#include "export/ink.h"
#include "export/letters.h"
#include "export/paint_lane.h"

#include <math.h>

enum { DOTS_ACROSS = 2, DOTS_DOWN = 4 };

static bool is_dots(uint32_t character)
{
    return (character & ~0xffU) == U'⠀';
}

bool paint_is_blank(const Glyph *glyph)
{
    return glyph->character == ' ' || glyph->character == U'·' || glyph->character == U'▔' ||
           is_dots(glyph->character);
}

/* The states on either side of an edge can still be seen if it is covered. */
static bool is_edge(const Glyph *glyph)
{
    return glyph->character >= U'▉' && glyph->character <= U'▏';
}

/* That which has most of the cell. */
static Colour colour_under(const Glyph *glyph)
{
    uint32_t block = glyph->character;
    bool in_ink = block == U'▀' || (block >= U'▅' && block <= U'▌');
    return in_ink != (bool)(glyph->style.effects & REVERSE) ? glyph->style.ink : glyph->style.paper;
}

void paint_over(Canvas *canvas, size_t x, size_t y, uint32_t mark)
{
    Glyph *glyph = canvas_at(canvas, x, y);
    if (!glyph)
        return;
    bool is_shape = glyph->character >= U'─' && glyph->character <= U'⣿';
    Style style = ink_on(colour_under(glyph));
    style.effects = BOLD;
    /* Where letters stand for colours or bars, those of a name are bold. */
    bool stands_in =
        (canvas->display.colours < 256 || canvas->display.ascii) && !(glyph->style.effects & BOLD);
    if (stands_in || is_shape || paint_is_blank(glyph))
        canvas_put(canvas, x, y, mark, style);
    else
        glyph->style.effects |= REVERSE;
}

static bool is_bar(const Glyph *glyph)
{
    return glyph && glyph->character >= U'▁' && glyph->character <= U'▇';
}

/* A line may cover a bar if the next cell shows the colour that would be lost. */
static bool is_repeated(const Canvas *canvas, size_t x, size_t y)
{
    const Glyph *own = canvas_at(canvas, x, y);
    bool ink = false, paper = false;
    for (size_t near = x - 1; is_bar(own) && near <= x + 1; near += 2) {
        const Glyph *glyph = canvas_at(canvas, near, y);
        if (!glyph || is_dots(glyph->character))
            continue;
        ink |= own->style.ink == glyph->style.paper || own->style.ink == glyph->style.ink;
        paper |= own->style.paper == glyph->style.paper || own->style.paper == glyph->style.ink;
    }
    /* The cell keeps the colour that has most of it. */
    return is_bar(own) && (own->character >= U'▅' ? paper : ink);
}

static void put_dot(Canvas *canvas, size_t x, size_t y, bool bold)
{
    static const uint32_t DOTS[DOTS_ACROSS][DOTS_DOWN] = {{1, 2, 4, 64}, {8, 16, 32, 128}};
    const Glyph *glyph = canvas_at(canvas, x / DOTS_ACROSS, y / DOTS_DOWN);
    if (!glyph || !(paint_is_blank(glyph) || is_edge(glyph) ||
                    is_repeated(canvas, x / DOTS_ACROSS, y / DOTS_DOWN)))
        return;
    Style style = ink_on(colour_under(glyph));
    style.effects = bold ? BOLD : 0;
    canvas_put(canvas, x / DOTS_ACROSS, y / DOTS_DOWN,
               (is_dots(glyph->character) ? glyph->character : U'⠀') |
                   DOTS[x % DOTS_ACROSS][y % DOTS_DOWN],
               style);
}

typedef struct {
    double x, y; /* in dots */
} Dot;

static Dot dot_of(const Picture *picture, size_t y, ArrowEnd end)
{
    size_t count = picture->bands.count, band = (size_t)CLAMP(end.band, 0, (int)count - 1),
           row = y + picture->iteration_rows;
    for (size_t i = 0; !picture->halved && i < band; i++)
        row += picture->bands.at[i].height;
    const Band *own = &picture->bands.at[band];
    double top = picture->halved ? (double)row + (double)band / 2 : (double)row,
           height = picture->halved ? 0.5 : (double)own->height,
           down = end.band < 0             ? 0
                  : end.band >= (int)count ? height - 0.1
                  : picture->halved        ? height / 2
                                           : (double)paint_lane_middle(own) + 0.4;
    return (Dot){((double)picture->gutter + end.at * (double)picture_cells(picture)) * DOTS_ACROSS,
                 (top + down) * DOTS_DOWN};
}

static void paint_line(Canvas *canvas, const Picture *picture, Dot from, Dot to, bool bold)
{
    double left = (double)picture->gutter * DOTS_ACROSS,
           right = left + (double)picture_cells(picture) * DOTS_ACROSS - 0.01,
           across = to.x - from.x, down = to.y - from.y;
    if (MAX(from.x, to.x) < left || MIN(from.x, to.x) > right)
        return;
    /* The part of the line that is in the window */
    double first = across != 0 ? (CLAMP(from.x, left, right) - from.x) / across : 0,
           last = across != 0 ? (CLAMP(to.x, left, right) - from.x) / across : 1;
    size_t steps = (size_t)(MAX(fabs(across), fabs(down)) * (last - first)) + 1;
    for (size_t step = 0; step <= steps; step++) {
        double part = first + (last - first) * (double)step / (double)steps;
        put_dot(canvas, (size_t)CLAMP(from.x + part * across, left, right),
                (size_t)(from.y + part * down), bold);
    }
}

static void mark_end(Canvas *canvas, size_t y, const Picture *picture, ArrowEnd end, uint32_t mark)
{
    Dot dot = dot_of(picture, y, end);
    if (end.at >= 0 && end.at <= 1 && end.band >= 0 && end.band < (int)picture->bands.count)
        paint_over(canvas,
                   MIN((size_t)dot.x / DOTS_ACROSS, picture->gutter + picture_cells(picture) - 1),
                   (size_t)dot.y / DOTS_DOWN, mark);
}

void paint_arrows(Canvas *canvas, size_t y, const Picture *picture, const Arrows *arrows,
                  bool stand_out)
{
    EACH (arrow, *arrows)
        if (canvas->display.colours >= 256 && !canvas->display.ascii)
            paint_line(canvas, picture, dot_of(picture, y, arrow->from),
                       dot_of(picture, y, arrow->to), stand_out);
    for (size_t i = 0; stand_out && i < arrows->count; i++) {
        mark_end(canvas, y, picture, arrows->at[i].from, U'▸');
        mark_end(canvas, y, picture, arrows->at[i].to, U'◂');
    }
}
