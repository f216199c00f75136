#include "export/svg_page.h"

#include "export/lettering.h"
#include "export/svg.h"

#include <math.h>

/* In pixels */
enum {
    PLOT_WIDTH = 800,
    PLOT_HEIGHT = 560,
    WIDEST_MARGINS = 800,
    EDGE = 12,
    TICK = 4,
    SWATCH = 11
};
enum { NARROWEST_PAGE = 240, LOWEST_PLOT = 20, AROUND_PLOT = 160, SCALE_WIDTH = 144 };
enum {
    LOWEST_ROW = 2,
    TALLEST_ROW = 26,
    TALLEST_SQUARE = 56,
    BAR_ROW = 22,
    LOWEST_BAR = 13,
    FRAME_ROW = 30,
    MINOR_ROW = 14,
    CURVE_ROW = 24
};
enum {
    MOST_ROWS = 256,
    MOST_ASKED_ROWS = 1024,
    FEWEST_SWATCHES = 3,
    MOST_SWATCHES = 24,
    TITLE_SIZE = 15
};

typedef struct {
    Sheet sheet;
    Margins margins;
    double width;
    double y;        /* down to which it is written */
    size_t swatches; /* that the legend has room for */
    Arena arena;
} Page;

Picture svg_page_blank(SvgRequest request)
{
    size_t rows = (MAX(request.height, AROUND_PLOT + LOWEST_PLOT) - AROUND_PLOT) / LOWEST_ROW;
    return (Picture){.width = request.width ? MAX(request.width, NARROWEST_PAGE) : PLOT_WIDTH,
                     .height = request.height ? MIN(rows, MOST_ASKED_ROWS) : MOST_ROWS,
                     .lines = request.height ? MAX(rows * LOWEST_ROW / LOWEST_BAR, 1) : 0,
                     .vector = true,
                     .focus = NO_LANE};
}

static bool is_square(const Picture *picture)
{
    return picture->bands.count && picture->bands.at[0].kind == BAND_HEAT &&
           picture->columns == picture->bands.count;
}

/* In a tree of lanes, these give way to the lanes that have states. */
static bool is_minor(const Picture *picture, const Band *band)
{
    return picture->legend.count && band->lane != NO_LANE && !band->slices;
}

static double row_height(const Picture *picture)
{
    double all = (double)picture->bands.count, minor = 0;
    EACH (band, picture->bands)
        minor += is_minor(picture, band);
    double row = PLOT_HEIGHT / MAX(all, 1);
    if (minor > 0 && all * MINOR_ROW <= 2 * PLOT_HEIGHT)
        row = MAX((PLOT_HEIGHT - minor * MINOR_ROW) / MAX(all - minor, 1), BAR_ROW);
    return CLAMP(floor(row), LOWEST_ROW, is_square(picture) ? TALLEST_SQUARE : TALLEST_ROW);
}

static double natural_height(const Picture *picture, const Band *band, double row)
{
    if (!band->height)
        return 0;
    if (band->kind == BAND_BAR)
        return picture->gutter ? BAR_ROW : FRAME_ROW;
    if ((band->kind == BAND_AREA || band->kind == BAND_LINE) && band->height > 1)
        return (double)band->height * CURVE_ROW;
    return is_minor(picture, band) ? MIN(row, MINOR_ROW) : row;
}

static double natural_plot_height(const Picture *picture)
{
    double height = 0, row = row_height(picture);
    EACH (band, picture->bands)
        height += natural_height(picture, band, row);
    return height;
}

/* Settles all that runs across the page. */
static Page begin_page(const Picture *picture, SvgRequest request)
{
    double width = (double)MAX(request.width, NARROWEST_PAGE), overhang = 0;
    Margins margins =
        lettering_margins(picture, request.width ? floor(0.55 * width) : WIDEST_MARGINS);
    EACH (tick, picture->ticks)
        overhang = MAX(overhang, ceil(font_width(lettering_font(0), tick->label) / 2));
    overhang = MIN(overhang, 3 * EDGE);
    double left = EDGE + MAX(margins.labels + margins.figures, overhang),
           right = EDGE + MAX(margins.notes + margins.remarks, overhang),
           plot = request.width        ? width - left - right
                  : is_square(picture) ? MAX(natural_plot_height(picture), PLOT_WIDTH / 2.0)
                                       : PLOT_WIDTH;
    return (Page){.sheet = {.picture = picture,
                            .plot = {left, 0, plot, 0},
                            .paper = HAS_COLOUR | 0xffffff,
                            .ink = lettering_font(0).colour,
                            .hair = 1},
                  .margins = margins,
                  .width = left + plot + right,
                  .y = EDGE,
                  .swatches = MIN(picture->legend.count, MOST_SWATCHES)};
}

size_t svg_page_columns(const Picture *picture, SvgRequest request)
{
    return (size_t)begin_page(picture, request).sheet.plot.width;
}

static void add_paragraph(Page *page, Text text, Font font)
{
    double line = font.size + 5;
    while (text.size) {
        shapes_text(&page->sheet.shapes, (Point){EDGE, page->y + line / 2},
                    font_take_line(font, &text, page->width - 2 * EDGE), font);
        page->y += line;
    }
}

static void add_rule(Page *page, Rectangle place, double strength)
{
    shapes_box(&page->sheet.shapes, place, sheet_grey(&page->sheet, strength));
}

/* The first number that has room for it says what the numbers are. */
static void add_iteration_number(Page *page, Text number, double x, double limit, bool *explained)
{
    Font font = lettering_faint_font(ANCHOR_START);
    Text longer = text_format(&page->arena, "iteration %.*s", WHOLE(number));
    if (number.size && !*explained && x + font_width(font, longer) < limit) {
        number = longer;
        *explained = true;
    }
    if (x + font_width(font, number) < limit)
        shapes_text(&page->sheet.shapes, (Point){x, page->y + LETTERING_LINE / 2.0}, number, font);
}

static void add_iterations(Page *page)
{
    Sheet *sheet = &page->sheet;
    const Picture *picture = sheet->picture;
    bool explained = false;
    Tick before = {0, picture->iteration_under_way};
    EACH (tick, picture->iterations) {
        double x = sheet_x(sheet, tick->at);
        add_iteration_number(page, before.label, sheet_x(sheet, before.at) + TICK, x, &explained);
        add_rule(page, (Rectangle){x, page->y + 2, 1, LETTERING_LINE}, 0.6);
        before = *tick;
    }
    add_iteration_number(page, before.label, sheet_x(sheet, before.at) + TICK, page->width,
                         &explained);
}

static void add_heading(Page *page, Text text, double x, double room, Anchor anchor)
{
    Font font = lettering_faint_font(anchor);
    shapes_text(&page->sheet.shapes, (Point){x, page->y + LETTERING_LINE / 2.0},
                font_cut(font, text, room, &page->arena), font);
}

static void add_head(Page *page, SvgRequest request)
{
    const Picture *picture = page->sheet.picture;
    Font font = lettering_font(ANCHOR_START);
    font.size = TITLE_SIZE;
    font.bold = true;
    add_paragraph(page, request.title ? text_of(request.title) : picture->title, font);
    if (!request.title)
        add_paragraph(page, picture->subtitle, lettering_faint_font(ANCHOR_START));
    page->y += page->y > EDGE ? LETTERING_GAP : 0;
    double x = page->sheet.plot.x - LETTERING_GAP;
    Margins margins = page->margins;
    bool counted = picture->iterations.count || picture->iteration_under_way.size;
    add_heading(page, picture->rows_title, x - margins.figures, margins.labels, ANCHOR_END);
    add_heading(page, picture->figures_title, x, margins.figures, ANCHOR_END);
    if (counted)
        add_iterations(page);
    if (counted || picture->rows_title.size || picture->figures_title.size)
        page->y += LETTERING_LINE + 2;
}

static void add_plot(Page *page, double height)
{
    Sheet *sheet = &page->sheet;
    const Picture *picture = sheet->picture;
    double scale = height / MAX(natural_plot_height(picture), 1), above = 0,
           row = row_height(picture);
    sheet->plot.y = page->y;
    sheet->plot.height = height;
    sheet->places = NEW(Rectangle, picture->bands.count + 1);
    for (size_t i = 0; i < picture->bands.count; i++) {
        double own = natural_height(picture, &picture->bands.at[i], row), top = above * scale;
        above += own;
        /* Whole pixels keep edges sharp, if the bands can afford them. */
        double bottom = own * scale >= 1 ? round(above * scale) : above * scale;
        top = own * scale >= 1 ? round(top) : top;
        sheet->places[i] =
            i && !picture->bands.at[i].height
                ? sheet->places[i - 1]
                : (Rectangle){sheet->plot.x, page->y + top, sheet->plot.width, bottom - top};
    }
    bool bars = picture->bands.count && picture->bands.at[0].kind == BAND_BAR && picture->gutter;
    for (size_t i = 0; bars && i < picture->ticks.count; i++)
        add_rule(page, (Rectangle){sheet_x(sheet, picture->ticks.at[i].at), page->y, 1, height},
                 0.08);
    EACH (tick, picture->iterations)
        add_rule(page, (Rectangle){sheet_x(sheet, tick->at), page->y, 1, height}, 0.6);
    sheet_draw(sheet);
    lettering_add(sheet, page->margins, &page->arena);
    page->y += height;
}

static bool tick_labels_fit(const Sheet *sheet, size_t every)
{
    const Picture *picture = sheet->picture;
    double free_from = -INFINITY;
    for (size_t i = 0; i < picture->ticks.count; i += every) {
        const Tick *tick = &picture->ticks.at[i];
        double x = sheet_x(sheet, tick->at), half = font_width(lettering_font(0), tick->label) / 2;
        if (x - half < free_from)
            return false;
        free_from = x + half + LETTERING_GAP;
    }
    return true;
}

static void add_axis(Page *page)
{
    Sheet *sheet = &page->sheet;
    const Picture *picture = sheet->picture;
    Font font = lettering_font(ANCHOR_MIDDLE);
    double y = page->y + 2, middle = sheet_x(sheet, 0.5);
    size_t every = 1;
    while (!tick_labels_fit(sheet, every))
        every++;
    if (picture->ticks.count && !picture->ticks_centred)
        add_rule(page, (Rectangle){sheet->plot.x, y, sheet->plot.width + 1, 1}, 1);
    for (size_t i = 0; i < picture->ticks.count; i += every) {
        const Tick *tick = &picture->ticks.at[i];
        double x = sheet_x(sheet, tick->at);
        Text label = font_cut(font, tick->label, 2 * MIN(x, page->width - x), &page->arena);
        add_rule(page, (Rectangle){x, y, 1, TICK + 1}, 1);
        shapes_text(&sheet->shapes, (Point){x, y + TICK + LETTERING_LINE / 2.0 + 1}, label, font);
    }
    page->y = y + (picture->ticks.count ? TICK + LETTERING_LINE : 0);
    shapes_text(
        &sheet->shapes, (Point){middle, page->y + LETTERING_LINE / 2.0},
        font_cut(font, picture->axis_title, 2 * MIN(middle, page->width - middle), &page->arena),
        font);
    page->y += (picture->axis_title.size ? LETTERING_LINE : 0) + LETTERING_GAP;
}

/* Returns where the next entry of the legend goes, which may be on a new line. */
static Point place_entry(Page *page, double *x, double width)
{
    if (*x > EDGE && *x + width > page->width - EDGE) {
        page->y += LETTERING_LINE;
        *x = EDGE;
    }
    Point place = {round(*x), page->y + LETTERING_LINE / 2.0 - 0.5};
    *x += width + 3 * LETTERING_GAP;
    return place;
}

/* Returns the square before the words. */
static Rectangle add_entry(Page *page, double *x, Text label, Text figure)
{
    Font font = lettering_font(ANCHOR_START), faint = lettering_faint_font(ANCHOR_START);
    double start = SWATCH + TICK, after = figure.size ? TICK + font_width(faint, figure) : 0;
    label = font_cut(font, label, page->width - 2 * EDGE - start - after, &page->arena);
    double end = start + font_width(font, label);
    Point place = place_entry(page, x, end + after);
    shapes_text(&page->sheet.shapes, (Point){place.x + start, place.y}, label, font);
    shapes_text(&page->sheet.shapes, (Point){place.x + end + TICK, place.y}, figure, faint);
    return (Rectangle){place.x, floor(place.y - SWATCH / 2.0), SWATCH, SWATCH};
}

static void add_heat_scale(Page *page, double *x)
{
    enum { STEP = 3 };
    const Picture *picture = page->sheet.picture;
    Shapes *shapes = &page->sheet.shapes;
    Font font = lettering_font(ANCHOR_START);
    double start = ceil(font_width(font, picture->coldest)) + TICK,
           width = MIN(SCALE_WIDTH, STEP * floor(page->width / 4 / STEP)),
           end = start + width + TICK;
    Text hottest = font_cut(font, picture->hottest, page->width - 2 * EDGE - end, &page->arena);
    Point place = place_entry(page, x, end + font_width(font, hottest));
    shapes_text(shapes, place, picture->coldest, font);
    for (int at = 0; at < width; at += STEP)
        shapes_tile(shapes,
                    (Rectangle){place.x + start + at, floor(place.y - SWATCH / 2.0), STEP, SWATCH},
                    sheet_heat(at / (width - STEP)));
    shapes_text(shapes, (Point){place.x + end, place.y}, hottest, font);
}

static void add_legend(Page *page)
{
    Sheet *sheet = &page->sheet;
    const Picture *picture = sheet->picture;
    size_t shown = page->swatches;
    double x = EDGE;
    if (picture->hottest.size)
        add_heat_scale(page, &x);
    for (const Swatch *swatch = picture->legend.at; shown && swatch < picture->legend.at + shown;
         swatch++) {
        Rectangle square = add_entry(page, &x, swatch->label, swatch->figure);
        Colour colour =
            swatch->name ? colour_of_name(picture->trace, swatch->name) : swatch->colour;
        shapes_box(&sheet->shapes, square, sheet_colour(sheet, colour));
        if (!colour || colour & FAINT_COLOUR)
            shapes_outline(&sheet->shapes, square, 1, sheet_grey(sheet, 0.35));
    }
    if (shown < picture->legend.count)
        add_entry(page, &x, TEXT(""),
                  text_format(&page->arena, "and %zu more", picture->legend.count - shown));
    if (picture->marks & MARK_PATH) {
        Rectangle square = add_entry(page, &x, TEXT("critical path"), TEXT(""));
        add_rule(page, (Rectangle){square.x, square.y + 4, SWATCH, 2}, 1);
    }
    if (picture->marks & MARK_EVENT) {
        Rectangle square = add_entry(page, &x, TEXT("event"), TEXT(""));
        add_rule(page, (Rectangle){square.x + 5, square.y, 1, SWATCH}, 0.7);
    }
    if (picture->marks & MARK_OPEN) {
        Rectangle square = add_entry(page, &x, TEXT("call never returns"), TEXT(""));
        sheet_draw_open_end(sheet, square.x + SWATCH, square);
    }
    if (picture->arrows.count) {
        Rectangle square = add_entry(page, &x, TEXT("message"), TEXT(""));
        Point end = {square.x + SWATCH - 1, square.y + SWATCH - 1};
        shapes_line(&sheet->shapes, (Point){square.x, square.y}, end, 1, sheet->ink);
        shapes_line(&sheet->shapes, end, end, 3, sheet->ink);
    }
    page->y += x > EDGE ? LETTERING_LINE : 0;
}

static void add_foot(Page *page)
{
    add_axis(page);
    add_legend(page);
    add_paragraph(page, page->sheet.picture->note, lettering_faint_font(ANCHOR_START));
    page->y += EDGE;
}

static double height_of(Page *page, void (*add)(Page *))
{
    size_t shapes = page->sheet.shapes.all.count;
    double y = page->y;
    add(page);
    double height = page->y - y;
    page->sheet.shapes.all.count = shapes;
    page->y = y;
    return height;
}

/* The last names have the least time. */
static void shorten_legend(Page *page, double most)
{
    while (page->swatches > FEWEST_SWATCHES && height_of(page, add_legend) > most)
        page->swatches--;
}

void svg_page_write(const Picture *picture, SvgRequest request, Buffer *buffer)
{
    Page page = begin_page(picture, request);
    add_head(&page, request);
    double plot = natural_plot_height(picture), height = (double)request.height;
    shorten_legend(&page, request.height ? height / 4 : MAX(plot / 2, 4 * LETTERING_LINE));
    if (request.height)
        plot = MAX(floor(height - page.y - height_of(&page, add_foot)), LOWEST_PLOT);
    add_plot(&page, plot);
    add_foot(&page);
    svg_write(&page.sheet.shapes, page.width, MAX(ceil(page.y), height), buffer);
    sheet_free(&page.sheet);
    arena_free(&page.arena);
}
