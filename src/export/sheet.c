#include "export/sheet.h"

#include <math.h>

enum { HEAT_STEPS = 48 };
/* In hairs */
enum { LOWEST_WITH_GAP = 7, WIDEST_GAP = 3, NARROWEST_TILE = 12, LOWEST_WITH_SCALE = 40 };

void sheet_free(Sheet *sheet)
{
    shapes_free(&sheet->shapes);
    free(sheet->places);
    sheet->places = NULL;
}

static double snap(const Sheet *sheet, double place)
{
    return floor(place / sheet->hair + 0.5) * sheet->hair;
}

double sheet_x(const Sheet *sheet, double at)
{
    return sheet->plot.x + snap(sheet, CLAMP(at, 0, 1) * sheet->plot.width);
}

double sheet_column_x(const Sheet *sheet, size_t column)
{
    return sheet_x(sheet, (double)column / (double)MAX(sheet->picture->columns, 1));
}

Rectangle sheet_body(const Sheet *sheet, size_t band)
{
    const Band *own = &sheet->picture->bands.at[band];
    Rectangle place = sheet->places[band];
    double hairs = place.height / sheet->hair, above, below = 0;
    if (own->kind == BAND_HEAT)
        above = hairs >= NARROWEST_TILE && !sheet->seamless;
    else if (own->kind == BAND_BAR && sheet->picture->gutter)
        above = below = floor(hairs / 6);
    else if (own->top.size && hairs >= LOWEST_WITH_SCALE)
        above = below = 8;
    else
        above = hairs < LOWEST_WITH_GAP ? 0 : CLAMP(floor(hairs / 14), 1, WIDEST_GAP);
    place.y += above * sheet->hair;
    place.height -= (above + below) * sheet->hair;
    return place;
}

double sheet_level_y(const Sheet *sheet, size_t band, double level)
{
    while (band && !sheet->picture->bands.at[band].height)
        band--;
    Rectangle body = sheet_body(sheet, band);
    return body.y + body.height * (1 - CLAMP(level, 0, 1));
}

Colour sheet_colour(const Sheet *sheet, Colour colour)
{
    return !colour                 ? sheet->paper
           : colour & FAINT_COLOUR ? colour_between(sheet->paper, colour, 0.2)
                                   : colour | HAS_COLOUR;
}

Colour sheet_heat(double level)
{
    return colour_of_heat(round(level * HEAT_STEPS) / HEAT_STEPS);
}

Colour sheet_grey(const Sheet *sheet, double strength)
{
    return colour_between(sheet->paper, sheet->ink, strength);
}

static void add_tile(Sheet *sheet, double from, double to, double top, double bottom, Colour colour)
{
    shapes_tile(&sheet->shapes, (Rectangle){from, top, to - from, bottom - top}, colour);
}

static void add_grounds(Sheet *sheet, const Band *band, Rectangle body)
{
    for (size_t from = 0, to; from < sheet->picture->columns; from = to) {
        Colour colour = band->slices[from].colour;
        for (to = from + 1; to < sheet->picture->columns && band->slices[to].colour == colour;)
            to++;
        add_tile(sheet, sheet_column_x(sheet, from), sheet_column_x(sheet, to), body.y,
                 body.y + body.height, colour ? sheet_colour(sheet, colour) : 0);
    }
}

/* However small the other part is, it gets a hair, and so does the ground. */
static void add_other_part(Sheet *sheet, const Slice *slice, size_t column, Rectangle body)
{
    double from = sheet_column_x(sheet, column), to = sheet_column_x(sheet, column + 1),
           hair = sheet->hair, bottom = body.y + body.height;
    double share = slice->edge > 0 ? 1 - slice->edge : slice->share;
    bool beside = slice->edge > 0;
    double room = beside ? to - from : body.height, taken = snap(sheet, share * room);
    /* Both states at an edge are wide, so neither needs this column. */
    if (!beside)
        taken = MAX(MIN(taken, room - hair), MIN(hair, room / 2));
    add_tile(sheet, beside ? to - taken : from, to, beside ? body.y : bottom - taken, bottom,
             sheet_colour(sheet, slice->other_colour));
}

static void add_states(Sheet *sheet, const Band *band, Rectangle body)
{
    add_grounds(sheet, band, body);
    sheet->shapes.layer++;
    for (size_t column = 0; column < sheet->picture->columns; column++)
        if (band->slices[column].edge > 0 || band->slices[column].share > 0)
            add_other_part(sheet, &band->slices[column], column, body);
}

static void add_cells(Sheet *sheet, const Band *band, Rectangle body)
{
    const Picture *picture = sheet->picture;
    Colour empty = sheet_grey(sheet, 0.05);
    double gap = body.width / (double)picture->columns >= NARROWEST_TILE * sheet->hair &&
                         band->kind == BAND_HEAT && !sheet->seamless &&
                         body.height >= (NARROWEST_TILE - 1) * sheet->hair
                     ? sheet->hair
                     : 0;
    for (size_t column = 0; column < picture->columns; column++) {
        Colour colour =
            band->kind == BAND_NAMES && !band->names[column] ? 0
            : band->kind == BAND_NAMES
                ? sheet_colour(sheet, colour_of_name(picture->trace, band->names[column]))
            : isnan(band->levels[column]) ? empty
                                          : sheet_heat(band->levels[column]);
        add_tile(sheet, sheet_column_x(sheet, column), sheet_column_x(sheet, column + 1) - gap,
                 body.y, body.y + body.height, colour);
    }
}

void sheet_draw_open_end(Sheet *sheet, double tip, Rectangle body)
{
    enum { LONGEST = 8 };
    double hair = sheet->hair, middle = snap(sheet, body.y + body.height / 2);
    size_t length = (size_t)CLAMP(body.height / hair / 2, 1, LONGEST);
    for (size_t step = 1; step <= length; step++) {
        double reach = (double)step * hair;
        shapes_box(&sheet->shapes, (Rectangle){tip - reach, middle - reach, hair, 2 * reach},
                   sheet->ink);
    }
}

static void add_marks(Sheet *sheet, const Band *band, Rectangle body, unsigned mark)
{
    double hair = sheet->hair, bottom = body.y + body.height,
           middle = snap(sheet, body.y + body.height / 2);
    sheet->shapes.layer++;
    for (size_t column = 0; column < sheet->picture->columns; column++) {
        if (!(band->marks[column] & mark))
            continue;
        double x = sheet_column_x(sheet, column);
        if (mark == MARK_START)
            add_tile(sheet, x, x + hair, body.y, bottom, sheet->paper);
        else if (mark == MARK_OPEN)
            sheet_draw_open_end(sheet, sheet_column_x(sheet, column + 1), body);
        else if (mark == MARK_EVENT)
            add_tile(sheet, x, x + hair, body.y, body.y + MAX(snap(sheet, body.height / 3), hair),
                     sheet_grey(sheet, 0.7));
        else
            add_tile(sheet, x, sheet_column_x(sheet, column + 1), middle - hair, middle + hair,
                     sheet->ink);
    }
}

/* Fills from `lows`, or else from 0, up to `highs`. */
static void add_area(Sheet *sheet, size_t band, const float *lows, const float *highs,
                     Colour colour)
{
    sheet->shapes.layer++;
    for (size_t column = 0; column < sheet->picture->columns; column++) {
        if (!(highs[column] > 0))
            continue;
        double bottom = snap(sheet, sheet_level_y(sheet, band, lows ? lows[column] : 0)),
               top = snap(sheet, sheet_level_y(sheet, band, highs[column]));
        add_tile(sheet, sheet_column_x(sheet, column), sheet_column_x(sheet, column + 1),
                 lows ? top : MIN(top, bottom - sheet->hair), bottom, colour);
    }
}

static void add_line(Sheet *sheet, size_t band, const float *levels, Colour colour)
{
    double thickness = 1.6 * sheet->hair;
    for (size_t from = 0, to; from < sheet->picture->columns; from = to) {
        for (to = from + 1; to < sheet->picture->columns && levels[to] == levels[from];)
            to++;
        if (isnan(levels[from]))
            continue;
        Point start = {sheet_column_x(sheet, from), sheet_level_y(sheet, band, levels[from])};
        if (from && !isnan(levels[from - 1]))
            shapes_line(&sheet->shapes,
                        (Point){start.x, sheet_level_y(sheet, band, levels[from - 1])}, start,
                        thickness, colour);
        shapes_line(&sheet->shapes, start, (Point){sheet_column_x(sheet, to), start.y}, thickness,
                    colour);
    }
}

static Colour own_colour(const Sheet *sheet, const Band *band)
{
    return sheet_colour(sheet, band->colour ? band->colour : colour_of_series(0));
}

static void add_curve(Sheet *sheet, size_t index, const Band *band)
{
    Colour colour = own_colour(sheet, band);
    bool area = band->kind == BAND_AREA;
    if (band->highs)
        add_area(sheet, index, area ? NULL : band->lows, band->highs,
                 colour_between(sheet->paper, colour, 0.25));
    for (int quarter = 0; band->height && band->top.size && quarter <= 4; quarter++)
        if (quarter % 4 == 0 || band->quarters)
            shapes_box(&sheet->shapes,
                       (Rectangle){sheet->plot.x,
                                   snap(sheet, sheet_level_y(sheet, index, quarter / 4.0)),
                                   sheet->plot.width, sheet->hair},
                       sheet_grey(sheet, quarter ? 0.1 : 0.3));
    if (area)
        add_area(sheet, index, NULL, band->levels, colour);
    else
        add_line(sheet, index, band->levels, colour);
    if (area && band->lows)
        add_area(sheet, index, NULL, band->lows, sheet_colour(sheet, band->low_colour));
}

static void add_interval(Sheet *sheet, const Band *band, Rectangle body)
{
    double low = sheet_x(sheet, band->low), high = sheet_x(sheet, band->high),
           middle = body.y + body.height / 2, reach = body.height / 4;
    shapes_line(&sheet->shapes, (Point){low, middle}, (Point){high, middle}, sheet->hair,
                sheet->ink);
    for (int end = 0; end < 2; end++)
        shapes_line(&sheet->shapes, (Point){end ? high : low, middle - reach},
                    (Point){end ? high : low, middle + reach}, sheet->hair, sheet->ink);
}

static void add_bar(Sheet *sheet, const Band *band, Rectangle body)
{
    double bottom = body.y + body.height, hair = sheet->hair;
    for (size_t i = 0; i < band->box_count; i++) {
        const Box *box = &band->boxes[i];
        double from = sheet_x(sheet, box->from), to = sheet_x(sheet, box->to);
        add_tile(sheet, from, to - (to - from > 3 * hair ? hair : 0), body.y, bottom,
                 sheet_colour(sheet, box->colour));
    }
    if (!band->boxes && band->value > 0)
        add_tile(sheet, body.x, MAX(sheet_x(sheet, band->value), body.x + hair), body.y, bottom,
                 own_colour(sheet, band));
    if (band->high > band->low)
        add_interval(sheet, band, body);
}

static void add_band(Sheet *sheet, size_t index)
{
    static const unsigned MARKS[] = {MARK_START, MARK_EVENT, MARK_PATH, MARK_OPEN};
    const Band *band = &sheet->picture->bands.at[index];
    Rectangle body = sheet_body(sheet, index);
    sheet->shapes.layer++;
    if (band->kind == BAND_STATES)
        add_states(sheet, band, body);
    else if (band->kind == BAND_NAMES || band->kind == BAND_HEAT)
        add_cells(sheet, band, body);
    else if (band->kind == BAND_AREA || band->kind == BAND_LINE)
        add_curve(sheet, index, band);
    else if (band->kind == BAND_BAR)
        add_bar(sheet, band, body);
    for (size_t i = 0; band->marks && i < COUNT(MARKS); i++)
        add_marks(sheet, band, body, MARKS[i]);
}

static Point point_of(const Sheet *sheet, ArrowEnd end)
{
    Rectangle plot = sheet->plot, body = {0, plot.y + (end.band < 0 ? 0 : plot.height), 0, 0};
    if (end.band >= 0 && (size_t)end.band < sheet->picture->bands.count)
        body = sheet_body(sheet, (size_t)end.band);
    return (Point){plot.x + end.at * plot.width, body.y + body.height / 2};
}

/* Moves `end` along the line until it is in the plot. */
static Point clipped(const Sheet *sheet, Point end, Point other)
{
    double x = CLAMP(end.x, sheet->plot.x, sheet->plot.x + sheet->plot.width);
    return x == end.x ? end
                      : (Point){x, end.y + (other.y - end.y) * (x - end.x) / (other.x - end.x)};
}

/* A dot marks where a message arrives, if the lane has room for one. */
void sheet_draw_arrows(Sheet *sheet, const Arrows *arrows, double thickness, Colour colour)
{
    EACH (arrow, *arrows) {
        Point from = point_of(sheet, arrow->from), to = point_of(sheet, arrow->to);
        if (MAX(arrow->from.at, arrow->to.at) >= 0 && MIN(arrow->from.at, arrow->to.at) <= 1)
            shapes_line(&sheet->shapes, clipped(sheet, from, to), clipped(sheet, to, from),
                        thickness, colour);
    }
    double size = thickness + 2 * sheet->hair;
    EACH (arrow, *arrows) {
        Point to = point_of(sheet, arrow->to);
        if (arrow->to.at >= 0 && arrow->to.at <= 1 && arrow->to.band >= 0 &&
            (size_t)arrow->to.band < sheet->picture->bands.count &&
            sheet->places[arrow->to.band].height >= 4 * size)
            shapes_line(&sheet->shapes, to, to, size, colour);
    }
}

void sheet_draw(Sheet *sheet)
{
    for (size_t i = 0; i < sheet->picture->bands.count; i++)
        add_band(sheet, i);
    sheet_draw_arrows(sheet, &sheet->picture->arrows, sheet->hair, sheet->ink);
}
