#include "export/svg.h"

#include "base/escape.h"
#include "base/utf8.h"

#include <math.h>

enum {
    PLOT_WIDTH = 800,
    MARGIN = 16,
    TOP = 44,
    LINE = 18,
    LETTER = 7,
    TALLEST = 560,
    HEAT_STEPS = 32,
    MOST_SWATCHES = 24
};

typedef struct {
    const Picture *picture;
    Buffer *out;
    double left, row; /* where the plot begins; the height of a band of cells */
} Svg;

static void add_text(const Svg *svg, double x, double y, const char *attributes, Text text,
                     size_t most)
{
    Text rest = text;
    for (size_t width = 0; rest.size && width + 1 < most;)
        width += utf8_character_width(utf8_harmless(utf8_take(&rest)));
    bool cut = utf8_width(text) > most;
    if (!text.size)
        return;
    buffer_format(svg->out, "<text x=\"%.1f\" y=\"%.1f\"%s>", x, y, attributes);
    escape_xml(svg->out, cut ? text_between(text.at, rest.at) : text);
    buffer_string(svg->out, cut ? "…</text>\n" : "</text>\n");
}

static void add_box(const Svg *svg, double x, double y, double width, double height, Colour colour)
{
    buffer_format(svg->out,
                  "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"#%06x\"/>\n",
                  x, y, width, height, colour & 0xffffff);
}

static double column_x(const Svg *svg, size_t column)
{
    return svg->left + (double)column * PLOT_WIDTH / (double)svg->picture->columns;
}

static double band_height(const Svg *svg, const Band *band)
{
    if (band->kind == BAND_AREA || band->kind == BAND_LINE)
        return (double)band->height * (band->height > 1 ? 24 : svg->row);
    return band->height ? band->kind == BAND_BAR ? 24 : svg->row : 0;
}

static uint32_t cell_value(const Band *band, size_t column)
{
    if (band->kind == BAND_STATES) {
        const Slice *slice = &band->slices[column];
        return slice->share > 0.5F || (slice->edge > 0 && slice->edge < 0.5F) ? slice->other_colour
                                                                              : slice->colour;
    }
    if (band->kind == BAND_NAMES)
        return band->names[column];
    return isnan(band->levels[column])
               ? 0
               : 1 + (uint32_t)lroundf(CLAMP(band->levels[column], 0, 1) * HEAT_STEPS);
}

static size_t run_end(const Svg *svg, const Band *band, size_t from)
{
    size_t to = from + 1;
    while (to < svg->picture->columns && cell_value(band, to) == cell_value(band, from) &&
           !(band->marks[to] & MARK_START))
        to++;
    return to;
}

static Colour cell_colour(const Svg *svg, const Band *band, uint32_t value)
{
    return band->kind == BAND_STATES  ? value
           : band->kind == BAND_NAMES ? colour_of_name(svg->picture->trace, value)
                                      : colour_of_heat((double)(value - 1) / HEAT_STEPS);
}

/* One thick line for each colour, which is far shorter than a box for each run. */
static void add_runs_of(const Svg *svg, const Band *band, size_t first, double y, double height)
{
    uint32_t value = cell_value(band, first);
    buffer_format(
        svg->out,
        "<path stroke=\"#%06x\" stroke-width=\"%.2f\" shape-rendering=\"crispEdges\" d=\"M%g %.2f",
        cell_colour(svg, band, value) & 0xffffff,
        height > 6 && band->kind <= BAND_NAMES ? height - 2 : height, column_x(svg, first),
        y + height / 2);
    double pen = column_x(svg, first);
    for (size_t from = first, to; from < svg->picture->columns; from = to) {
        to = run_end(svg, band, from);
        if (cell_value(band, from) != value)
            continue;
        double x = column_x(svg, from) + (band->marks[from] & MARK_START && to > from + 2);
        buffer_format(svg->out, "m%g 0h%g", x - pen, column_x(svg, to) - x);
        pen = column_x(svg, to);
    }
    buffer_string(svg->out, "\"/>\n");
}

static void add_cells(const Svg *svg, const Band *band, double y, double height)
{
    Dict drawn = {0};
    for (size_t from = 0, to; from < svg->picture->columns; from = to) {
        to = run_end(svg, band, from);
        uint32_t value = cell_value(band, from);
        if (value && !(*dict_put(&drawn, 0, KEY(value)))++)
            add_runs_of(svg, band, from, y, height);
        size_t letters = (size_t)((column_x(svg, to) - column_x(svg, from)) / LETTER);
        if (value && band->kind <= BAND_NAMES && height >= 14 && letters > 5)
            add_text(svg, column_x(svg, from) + 4, y + height / 2 + 4,
                     colour_is_light(cell_colour(svg, band, value))
                         ? " font-size=\"11\""
                         : " font-size=\"11\" fill=\"#fff\"",
                     short_name(svg->picture->trace,
                                band->slices ? band->slices[(from + to) / 2].name : value),
                     letters - 1);
    }
    dict_free(&drawn);
    for (size_t column = 0; column < svg->picture->columns; column++) {
        if (band->marks[column] & MARK_PATH)
            add_box(svg, column_x(svg, column), y + height / 2 - 1, column_x(svg, 1) - svg->left, 2,
                    0);
        else if (band->marks[column] & MARK_EVENT)
            add_box(svg, column_x(svg, column), y, 1, height / 4, 0);
    }
}

static void add_curve(const Svg *svg, const Band *band, double y, double height)
{
    bool area = band->kind == BAND_AREA, down = false;
    double padding = height > 40 ? 10 : 1, base = y + height - padding,
           reach = height - 2 * padding;
    Colour colour = (band->colour ? band->colour : colour_of_series(0)) & 0xffffff;
    if (band->height)
        add_box(svg, svg->left, base, PLOT_WIDTH, 0.6, 0xbbbbbb);
    for (int i = 0; band->quarters && band->height > 4 && i < 3; i++) {
        double level = base - reach * (i + 1) / 4;
        add_box(svg, svg->left, level, PLOT_WIDTH, 0.6, 0xdddddd);
        add_text(svg, svg->left - 6, level + 4, " text-anchor=\"end\" fill=\"#555\"",
                 band->quarters[i], 24);
    }
    buffer_format(svg->out,
                  area ? "<path fill=\"#%06x\" d=\""
                       : "<path fill=\"none\" stroke-width=\"1.6\" stroke=\"#%06x\" d=\"",
                  colour);
    for (size_t column = 0; column <= svg->picture->columns; column++) {
        bool has = column < svg->picture->columns && !isnan(band->levels[column]);
        double top = has ? base - CLAMP(band->levels[column], 0, 1) * reach : base;
        if (has && !down)
            buffer_format(svg->out, "M%.1f %.1f", column_x(svg, column), area ? base : top);
        if (has)
            buffer_format(svg->out, "V%.1fH%.1f", top, column_x(svg, column + 1));
        else if (down && area)
            buffer_format(svg->out, "V%.1fZ", base);
        down = has;
    }
    buffer_string(svg->out, "\"/>\n");
    if (height > 40 && band->height) {
        add_text(svg, svg->left - 6, y + padding + 4, " text-anchor=\"end\" fill=\"#555\"",
                 band->top, 24);
        add_text(svg, svg->left - 6, base + 4, " text-anchor=\"end\" fill=\"#555\"", band->bottom,
                 24);
    }
}

static void add_bar(const Svg *svg, const Band *band, double y, double height)
{
    double low = svg->left + band->low * PLOT_WIDTH, high = svg->left + band->high * PLOT_WIDTH,
           middle = y + height / 2;
    add_box(svg, svg->left, y + 4, CLAMP(band->value, 0, 1) * PLOT_WIDTH, height - 8,
            band->colour ? band->colour : colour_of_series(0));
    for (size_t i = 0; i < band->box_count; i++) {
        const Box *box = &band->boxes[i];
        double x = svg->left + box->from * PLOT_WIDTH, width = (box->to - box->from) * PLOT_WIDTH;
        add_box(svg, x, y + 1, width, height - 2, box->colour);
        if (width > 5 * LETTER)
            add_text(svg, x + 4, middle + 4, colour_is_light(box->colour) ? "" : " fill=\"#fff\"",
                     box->label, (size_t)(width / LETTER) - 1);
    }
    if (high > low)
        buffer_format(svg->out,
                      "<path stroke=\"#000\" d=\"M%.1f %.1fv8m0-4H%.1fm0-4v8\" fill=\"none\"/>\n",
                      low, middle - 4, high);
    add_text(svg, MAX(high, svg->left + band->value * PLOT_WIDTH) + 6, middle + 4, "", band->note,
             48);
}

static double add_bands(const Svg *svg)
{
    double y = TOP, height = 0, labelled = 0;
    EACH (band, svg->picture->bands) {
        if (band->height) {
            y += height;
            height = band_height(svg, band);
        }
        if (band->height && y + height / 2 >= labelled) {
            add_text(svg, MARGIN + (double)MIN(band->indent, 12) * 5, y + height / 2 + 4,
                     band->kind == BAND_EMPTY ? " font-weight=\"bold\"" : "", band->label,
                     band->kind == BAND_EMPTY ? 120 : svg->picture->gutter);
            labelled = y + height / 2 + 13;
        }
        if (band->kind <= BAND_HEAT)
            add_cells(svg, band, y, height);
        else if (band->kind != BAND_EMPTY)
            (band->kind == BAND_BAR ? add_bar : add_curve)(svg, band, y, height);
    }
    return y + height;
}

static double add_axis(const Svg *svg, double y)
{
    add_box(svg, svg->left, y + 2, PLOT_WIDTH, 1, 0x222222);
    double free_from = 0;
    EACH (tick, svg->picture->ticks) {
        double x = svg->left + tick->at * PLOT_WIDTH,
               half = (double)utf8_width(tick->label) * LETTER / 2;
        add_box(svg, x - 0.5, y + 2, 1, 5, 0x222222);
        if (x - half < free_from)
            continue;
        add_text(svg, x, y + 21, " text-anchor=\"middle\"", tick->label, 32);
        free_from = x + half + LETTER;
    }
    add_text(svg, svg->left + PLOT_WIDTH / 2.0, y + 39, " text-anchor=\"middle\"",
             svg->picture->axis_title, 100);
    return y + 50;
}

static double add_legend(const Svg *svg, double y)
{
    enum { SCALE_STEP = 6, LONGEST_LABEL = 40 };
    const Picture *picture = svg->picture;
    double x = svg->left;
    if (picture->hottest.size) {
        add_text(svg, x, y + 11, "", picture->coldest, LONGEST_LABEL);
        x += (double)(utf8_width(picture->coldest) + 1) * LETTER;
        for (int step = 0; step <= HEAT_STEPS; step++)
            add_box(svg, x + step * SCALE_STEP, y, SCALE_STEP + 0.5, 12,
                    colour_of_heat((double)step / HEAT_STEPS));
        add_text(svg, x + (HEAT_STEPS + 2) * SCALE_STEP, y + 11, "", picture->hottest, 80);
        x = svg->left + PLOT_WIDTH;
    }
    for (size_t i = 0; i < MIN(picture->legend.count, MOST_SWATCHES); i++) {
        const Swatch *swatch = &picture->legend.at[i];
        double label = (double)MIN(utf8_width(swatch->label), LONGEST_LABEL) * LETTER,
               size = 34 + label + (double)swatch->figure.size * LETTER;
        if (x + size > svg->left + PLOT_WIDTH) {
            x = svg->left;
            y += LINE;
        }
        add_box(svg, x - 0.5, y - 0.5, 13, 13, 0x999999);
        add_box(svg, x, y, 12, 12,
                swatch->name     ? colour_of_name(picture->trace, swatch->name)
                : swatch->colour ? swatch->colour
                                 : 0xffffff);
        add_text(svg, x + 16, y + 11, "", swatch->label, LONGEST_LABEL);
        add_text(svg, x + 20 + label, y + 11, " fill=\"#555\"", swatch->figure, LONGEST_LABEL);
        x += size;
    }
    y += x > svg->left ? LINE : 0;
    add_text(svg, svg->left, y + 12, " fill=\"#555\"", picture->note, 140);
    return y + (picture->note.size ? LINE : 0);
}

void svg_write(const Picture *picture, Buffer *buffer)
{
    Buffer body = {0};
    Svg svg = {picture, &body, MARGIN + (double)MAX(picture->gutter, 3) * LETTER,
               CLAMP((double)TALLEST / (double)MAX(picture->bands.count, 1), 2, 22)};
    double right = 3 * MARGIN;
    EACH (band, picture->bands)
        right = MAX(right, (MAX(band->value, band->high) - 1) * PLOT_WIDTH +
                               (double)MIN(band->note.size, 48) * LETTER + MARGIN);
    add_text(&svg, MARGIN, 22, " font-size=\"15\" font-weight=\"bold\"", picture->title, 110);
    add_text(&svg, MARGIN, TOP - 5, " fill=\"#555\"", picture->rows_title, 40);
    double height = add_legend(&svg, add_axis(&svg, add_bands(&svg))) + MARGIN,
           width = svg.left + PLOT_WIDTH + right;
    buffer_format(
        buffer,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" "
        "width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" "
        "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\">\n<rect width=\"100%%\" "
        "height=\"100%%\" fill=\"#fff\"/>\n",
        width, height, width, height);
    buffer_add(buffer, buffer_text(&body));
    buffer_string(buffer, "</svg>\n");
    buffer_free(&body);
}
