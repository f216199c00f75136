#include "export/paint_lane.h"

#include "base/utf8.h"
#include "export/ink.h"

#include <math.h>

enum { EIGHTHS = 8 };

/* One column of a lane. */
typedef struct {
    Canvas *canvas;
    Letters *letters;
    const Band *band;
    size_t column, x, y;
    bool parted; /* from the lane above, by a gap */
} Spot;

static bool has_letters(const Canvas *canvas)
{
    return canvas->display.colours < 256;
}

Colour paint_lane_colour(const Canvas *canvas, Colour colour)
{
    Display display = canvas->display;
    if (!(colour & FAINT_COLOUR))
        return colour;
    return display.background && display.colours == TRUE_COLOURS ? ink_tint(canvas, colour, 0.5)
                                                                 : 0;
}

/* A block character. Ink cannot have the terminal's own colour, so then the two change places. */
static void put_block(Canvas *canvas, size_t x, size_t y, uint32_t block, Colour ink, Colour paper)
{
    Style style =
        ink || !canvas->display.colours ? (Style){ink, paper, 0} : (Style){paper, 0, REVERSE};
    canvas_put(canvas, x, y, ink == paper ? ' ' : block,
               ink == paper ? (Style){0, paper, 0} : style);
}

/* Naming the terminal's own colour takes fewer bytes than reversing the cell. */
static Colour gap_colour(const Canvas *canvas)
{
    return canvas->display.colours == TRUE_COLOURS ? canvas->display.background : 0;
}

/* The top row of a lane leaves a gap below the lane above. */
static void put_whole(const Spot *spot, size_t row, Name name, Colour colour)
{
    Canvas *canvas = spot->canvas;
    const Band *band = spot->band;
    size_t y = spot->y + row;
    bool faint = colour & FAINT_COLOUR, middle = row == paint_lane_middle(band);
    colour = paint_lane_colour(canvas, colour);
    if (!name)
        return;
    if (has_letters(canvas)) {
        uint32_t letter = !band->levels ? letters_get(spot->letters, name)
                          : isnan(band->levels[spot->column])
                              ? ' '
                              : letters_shade(band->levels[spot->column]);
        if (band->height == 1 || row)
            canvas_put(canvas, spot->x, y, letter, faint ? WITH(DIM) : ink_on(colour));
    } else if (faint && middle && !colour) {
        canvas_put(canvas, spot->x, y, U'·', WITH(DIM));
    } else if (!row && spot->parted && !canvas->display.ascii) {
        put_block(canvas, spot->x, y, U'▔', colour ? gap_colour(canvas) : 0, colour);
    } else {
        canvas_put(canvas, spot->x, y, ' ', (Style){0, colour, 0});
    }
}

/* Where there are only letters, the bar is told by its shape alone. */
static void put_part(const Spot *spot, size_t row, const Slice *slice, size_t eighths)
{
    Canvas *canvas = spot->canvas;
    Colour ink = paint_lane_colour(canvas, slice->other_colour),
           paper = paint_lane_colour(canvas, slice->colour);
    if (canvas->display.ascii)
        canvas_put(
            canvas, spot->x, spot->y + row, (uint32_t) "__::%%%" [eighths - 1],
            (Style) { ink, paper, 0 });
    else if (has_letters(canvas) && (ink || !paper))
        canvas_put(canvas, spot->x, spot->y + row, U'▀' + (uint32_t)eighths,
                   (Style){ink, paper, ink && canvas->display.colours ? BOLD : 0});
    else
        put_block(canvas, spot->x, spot->y + row, U'▀' + (uint32_t)eighths, ink, paper);
}

static void paint_share(const Spot *spot, const Slice *slice)
{
    size_t height = spot->band->height;
    /* Among letters, the gap is a whole row. */
    size_t gap = height == 1                 ? 0
                 : has_letters(spot->canvas) ? EIGHTHS
                                             : 1,
           steps = EIGHTHS * height - gap, bar = 0;
    if (slice->share > 0)
        bar = CLAMP((size_t)lroundf(slice->share * (float)steps), 1, steps - 1);
    for (size_t row = 0; row < height; row++) {
        size_t below = EIGHTHS * (height - 1 - row), eighths = bar - MIN(bar, below);
        if (!eighths)
            put_whole(spot, row, slice->name, slice->colour);
        else if (eighths >= EIGHTHS)
            put_whole(spot, row, slice->other, slice->other_colour);
        else
            put_part(spot, row, slice, eighths);
    }
}

static void paint_edge(const Spot *spot, const Slice *slice)
{
    Canvas *canvas = spot->canvas;
    uint32_t eighths = (uint32_t)CLAMP(lroundf(slice->edge * EIGHTHS), 1, EIGHTHS - 1);
    bool left = slice->edge >= 0.5F;
    for (size_t row = 0; row < spot->band->height; row++)
        if (has_letters(canvas) || canvas->display.ascii)
            put_whole(spot, row, left ? slice->name : slice->other,
                      left ? slice->colour : slice->other_colour);
        else
            put_block(canvas, spot->x, spot->y + row, U'█' + EIGHTHS - eighths,
                      paint_lane_colour(canvas, slice->colour),
                      paint_lane_colour(canvas, slice->other_colour));
}

static void paint_border(const Spot *spot, Colour colour)
{
    Canvas *canvas = spot->canvas;
    bool plain = has_letters(canvas) || canvas->display.ascii;
    for (size_t row = has_letters(canvas) && spot->band->height > 1; row < spot->band->height;
         row++)
        if (plain)
            canvas_put(canvas, spot->x, spot->y + row, '|', ink_on(colour));
        else
            put_block(canvas, spot->x, spot->y + row, U'▏', 0, colour);
}

/* In a lane of one row, each bar breaks the gap. Among many of them it would only be noise. */
bool paint_lanes_are_calm(const Picture *picture)
{
    size_t all = 0, bars = 0;
    EACH (band, picture->bands)
        for (size_t column = 0; band->slices && column < picture->columns; column++, all++)
            bars += band->slices[column].share > 0;
    return 5 * bars <= all;
}

void paint_lane(Canvas *canvas, size_t y, const Picture *picture, Letters *letters,
                const Band *band, bool calm)
{
    for (size_t cell = 0; cell < picture_cells(picture); cell++) {
        Spot spot = {canvas,
                     letters,
                     band,
                     cell * MAX(picture->grain, 1),
                     picture->gutter + cell,
                     y,
                     calm || band->height > 1};
        const Slice *slice = &band->slices[spot.column];
        if (slice->edge > 0)
            paint_edge(&spot, slice);
        else if (band->marks[spot.column] & MARK_START && !(slice->colour & FAINT_COLOUR))
            paint_border(&spot, slice->colour);
        else
            paint_share(&spot, slice);
    }
}

/* Half a row has no room for a bar, so the two colours are mixed, and neither part is too small to
 * show. Few steps keep the number of colours small. */
static Colour mixed(const Canvas *canvas, const Slice *slice)
{
    enum { STEPS = 5 };
    Colour own = paint_lane_colour(canvas, slice->colour),
           other = paint_lane_colour(canvas, slice->other_colour);
    float share = slice->edge > 0 ? 1 - slice->edge : slice->share;
    Colour paper = canvas->display.background ? canvas->display.background : 0x808080;
    if (!(share > 0) || own == other)
        return own;
    return colour_between(own ? own : paper, other ? other : paper,
                          CLAMP(round((double)share * STEPS), 1, STEPS - 1) / STEPS);
}

void paint_lane_pair(Canvas *canvas, size_t y, const Picture *picture, const Band *upper,
                     const Band *lower)
{
    for (size_t cell = 0; cell < picture_cells(picture); cell++) {
        size_t column = cell * MAX(picture->grain, 1);
        Colour top = mixed(canvas, &upper->slices[column]),
               bottom = lower ? mixed(canvas, &lower->slices[column]) : 0;
        put_block(canvas, picture->gutter + cell, y, top ? U'▀' : U'▄', top ? top : bottom,
                  top ? bottom : 0);
    }
}

/* Whether the row of the lane's words has only that name in the column. */
static bool is_all(const Band *band, size_t column, Name name)
{
    const Slice *slice = &band->slices[column];
    size_t rows_below = band->height - 1 - paint_lane_middle(band);
    return slice->name == name && !(slice->edge > 0) &&
           slice->share * (float)band->height <= (float)rows_below &&
           !(band->marks[column] & (MARK_START | MARK_EVENT | MARK_OPEN));
}

/* It is left out unless it nearly fits. */
static bool write_name(Canvas *canvas, size_t y, const Picture *picture, const Slice *slice,
                       size_t x, size_t width)
{
    enum { SHORTEST_CUT = 8 };
    Text label = short_name(picture->trace, slice->name);
    size_t size = utf8_width(label), margin = has_letters(canvas) ? 4 : 1,
           room = width - MIN(width, margin);
    if (size > room && (room < SHORTEST_CUT || 4 * room < 3 * size))
        return false;
    size = MIN(size, room);
    Colour paper = paint_lane_colour(canvas, slice->colour);
    Style style = slice->colour & FAINT_COLOUR ? (Style){0, paper, DIM} : ink_on(paper);
    size_t left = x + (width - size + 1) / 2;
    canvas_fill(canvas, left - 1, y, MIN(size + 2, x + width + 1 - left), ' ', style);
    style.effects = has_letters(canvas) || canvas->display.ascii ? BOLD : style.effects;
    canvas_text(canvas, left, y, size, label, style);
    return true;
}

/* A stretch of columns with one name. */
typedef struct {
    size_t from, to;
} Run;

/* A name is written once on a lane, on its widest run, and not where the lane above shows it too.
 * The commonest is the background, which is written only on the first lane that has room. */
void paint_lane_names(Canvas *canvas, size_t y, const Picture *picture, const Band *band,
                      bool *ground_named)
{
    enum { NARROWEST = 3 };
    const Band *above = band > picture->bands.at && band[-1].slices ? band - 1 : NULL;
    Name commonest = picture->legend.count ? picture->legend.at[0].name : NO_NAME;
    size_t grain = MAX(picture->grain, 1);
    ARRAY(Run) widest = {0};
    for (size_t from = 0, to; !band->levels && from < picture->columns; from = MAX(to, from + 1)) {
        Name name = band->slices[from].name;
        for (to = from; to < picture->columns && is_all(band, to, name);)
            to++;
        if (!name || to - from < NARROWEST * grain || (name == commonest && *ground_named))
            continue;
        size_t known = 0;
        while (known < widest.count && band->slices[widest.at[known].from].name != name)
            known++;
        if (known == widest.count)
            *PUSH(widest) = (Run){from, to};
        else if (to - from > widest.at[known].to - widest.at[known].from)
            widest.at[known] = (Run){from, to};
    }
    EACH (run, widest) {
        const Slice *slice = &band->slices[run->from];
        size_t first = (run->from + grain - 1) / grain;
        bool ground = slice->name == commonest;
        if (ground || !above || above->slices[(run->from + run->to) / 2].name != slice->name)
            *ground_named |= write_name(canvas, y + paint_lane_middle(band), picture, slice,
                                        picture->gutter + first, run->to / grain - first) &&
                             ground;
    }
    free(widest.at);
}
