#include "export/lettering.h"

#include "base/utf8.h"

#include <math.h>

enum { INDENT = 8, DEEPEST_INDENT = 8, SMALLEST_SIZE = 8, INNER_SIZE = 11, POINTER = 4 };
enum { LOWEST_SCALE = 40, LOWEST_QUARTERS = 70, SHORTEST_CUT = 16 };

Font lettering_font(Anchor anchor)
{
    return (Font){HAS_COLOUR | 0x1a1a1a, LETTERING_SIZE, anchor, false};
}

Font lettering_faint_font(Anchor anchor)
{
    return (Font){HAS_COLOUR | 0x595959, INNER_SIZE, anchor, false};
}

static double indent_of(const Band *band)
{
    return (double)MIN(band->indent, DEEPEST_INDENT) * INDENT;
}

static void widen(double *width, double indent, Text text)
{
    if (text.size)
        *width = MAX(*width, ceil(indent + font_width(lettering_font(0), text)) + LETTERING_GAP);
}

static bool is_tree(const Picture *picture)
{
    EACH (band, picture->bands)
        if (band->indent || band->slices)
            return true;
    return false;
}

Margins lettering_margins(const Picture *picture, double most)
{
    Margins margins = {0};
    bool has_figures = false;
    widen(&margins.labels, 0, picture->rows_title);
    widen(&margins.figures, 0, picture->figures_title);
    EACH (band, picture->bands) {
        widen(&margins.labels, indent_of(band), band->kind == BAND_EMPTY ? TEXT("") : band->label);
        has_figures |= band->figure.size || band->quarters;
        widen(&margins.figures, 0, band->figure);
        widen(&margins.figures, 0, band->top);
        widen(&margins.figures, 0, band->bottom);
        for (size_t i = 0; band->quarters && i < 3; i++)
            widen(&margins.figures, 0, band->quarters[i]);
        widen(&margins.notes, 0, band->note);
        widen(band->kind == BAND_BAR ? &margins.remarks : &margins.notes, 0, band->remark);
    }
    /* A scale that has only its ends leaves room for the label between them. */
    if (!is_tree(picture) && !picture->figures_title.size && !has_figures) {
        margins.labels = MAX(margins.labels, margins.figures);
        margins.figures = 0;
    }
    margins.figures = MIN(margins.figures, floor(most / 4));
    margins.notes = MIN(margins.notes, floor(most / 2));
    most -= margins.figures + margins.notes;
    double asked = margins.labels + margins.remarks;
    margins.scale = asked > most ? most / asked : 1;
    /* If even the smallest words are too wide, it is the remarks that are cut first. */
    double smallest = (SMALLEST_SIZE + 1.0) / LETTERING_SIZE;
    margins.labels = floor(MIN(margins.labels * MAX(margins.scale, smallest), most));
    margins.remarks = floor(MIN(margins.remarks, most - margins.labels));
    return margins;
}

typedef struct {
    Sheet *sheet;
    Margins margins;
    Arena *arena;
    bool tree;
    double size;           /* of the words beside the bands */
    ARRAY(double) note_ys; /* of the notes of the curves that lie over one another */
} Lettering;

static void write(Lettering *lettering, Point place, Text text, Font font, double room)
{
    font.size = MIN(font.size, lettering->size);
    shapes_text(&lettering->sheet->shapes, place, font_cut(font, text, room, lettering->arena),
                font);
}

static double middle_of(const Sheet *sheet, size_t band)
{
    Rectangle body = sheet_body(sheet, band);
    return body.y + body.height / 2;
}

static void add_label(Lettering *lettering, size_t index, bool thinned)
{
    Sheet *sheet = lettering->sheet;
    const Band *band = &sheet->picture->bands.at[index];
    Margins margins = lettering->margins;
    double y = middle_of(sheet, index), right = sheet->plot.x - LETTERING_GAP,
           left = sheet->plot.x - margins.figures - margins.labels + indent_of(band);
    Font font = lettering_font(ANCHOR_START);
    font.bold = band->kind == BAND_EMPTY;
    double end = font.bold ? sheet->plot.x + sheet->plot.width : right - margins.figures;
    /* Without a tree, a label is best read next to its band. */
    font.anchor = font.bold || lettering->tree ? ANCHOR_START : ANCHOR_END;
    write(lettering, (Point){font.anchor == ANCHOR_END ? end : left, y}, band->label, font,
          end - left);
    write(lettering, (Point){right, y}, band->figure, lettering_faint_font(ANCHOR_END),
          margins.figures);
    if (thinned && band->label.size)
        shapes_line(&sheet->shapes, (Point){sheet->plot.x - POINTER, y}, (Point){sheet->plot.x, y},
                    sheet->hair, sheet->ink);
}

static void add_scale(Lettering *lettering, size_t index)
{
    const Sheet *sheet = lettering->sheet;
    const Band *band = &sheet->picture->bands.at[index];
    double height = sheet->places[index].height;
    for (size_t i = 0; height >= LOWEST_SCALE && i <= 4; i++) {
        Text text = i == 0                                        ? band->bottom
                    : i == 4                                      ? band->top
                    : band->quarters && height >= LOWEST_QUARTERS ? band->quarters[i - 1]
                                                                  : TEXT("");
        double y = CLAMP(sheet_level_y(sheet, index, (double)i / 4),
                         sheet->places[index].y + INNER_SIZE / 2.0,
                         sheet->places[index].y + height - INNER_SIZE / 2.0);
        write(lettering, (Point){sheet->plot.x - LETTERING_GAP, y}, text,
              lettering_faint_font(ANCHOR_END),
              lettering->margins.labels + lettering->margins.figures);
    }
}

static void add_bar_note(Lettering *lettering, size_t index)
{
    const Sheet *sheet = lettering->sheet;
    const Band *band = &sheet->picture->bands.at[index];
    double y = middle_of(sheet, index), right = sheet_x(sheet, 1) + lettering->margins.notes,
           x = sheet_x(sheet, band->boxes ? 1 : MAX(band->value, band->high)) + LETTERING_GAP;
    write(lettering, (Point){x, y}, band->note, lettering_font(ANCHOR_START), right - x);
    Font font = lettering_faint_font(ANCHOR_START);
    font.size = MIN(font.size, lettering->size);
    double room = lettering->margins.remarks - LETTERING_GAP, half = font.size / 2;
    Text second = band->remark, first = font_take_line(font, &second, room);
    bool wraps = second.size && sheet->places[index].height > 4 * half;
    write(lettering, (Point){right + LETTERING_GAP, wraps ? y - half : y},
          wraps ? first : band->remark, font, room);
    if (wraps)
        write(lettering, (Point){right + LETTERING_GAP, y + half}, second, font, room);
}

/* Takes the room for a line of words, if that is free and beside the band. */
static bool claim(Lettering *lettering, Rectangle place, double y)
{
    if (fabs(y - place.y - place.height / 2) > MAX(place.height - lettering->size, 0) / 2 + 1)
        return false;
    EACH (other, lettering->note_ys)
        if (fabs(*other - y) < lettering->size + 1)
            return false;
    *PUSH(lettering->note_ys) = y;
    return true;
}

/* It goes beside the end of the curve, or as near as the notes of other curves allow. */
static void add_curve_note(Lettering *lettering, size_t index)
{
    const Sheet *sheet = lettering->sheet;
    const Band *band = &sheet->picture->bands.at[index];
    Rectangle place = sheet->places[index];
    size_t last = sheet->picture->columns - 1;
    while (last && isnan(band->levels[last]))
        last--;
    bool line = band->kind == BAND_LINE && !isnan(band->levels[last]);
    double wish = line ? sheet_level_y(sheet, index, band->levels[last]) : middle_of(sheet, index),
           x = sheet_x(sheet, 1) + LETTERING_GAP, room = lettering->margins.notes - LETTERING_GAP;
    Font font = lettering_font(ANCHOR_START);
    font.colour =
        line ? colour_between(sheet_colour(sheet, band->colour), sheet->ink, 0.25) : font.colour;
    for (int step = 0; step < 2 * place.height; step++) {
        double y = wish + (step % 2 ? -step : step) / 2.0, below = y + lettering->size + 2;
        if (!claim(lettering, place, y))
            continue;
        write(lettering, (Point){x, y}, band->note, font, room);
        if (band->remark.size && claim(lettering, place, below))
            write(lettering, (Point){x, below}, band->remark, lettering_faint_font(ANCHOR_START),
                  room);
        return;
    }
}

static Font font_on(Colour colour, double height, Anchor anchor)
{
    return (Font){colour_is_light(colour) ? lettering_font(0).colour : HAS_COLOUR | 0xffffff,
                  MIN(INNER_SIZE, floor(height) - 1), anchor, false};
}

/* Writes on a patch of colour, if the text fits. */
static void write_inside(Lettering *lettering, Rectangle patch, Colour colour, Text text)
{
    Font font = font_on(colour, patch.height, ANCHOR_MIDDLE);
    if (font.size >= SMALLEST_SIZE && font_width(font, text) <= patch.width - LETTERING_GAP)
        shapes_text(&lettering->sheet->shapes,
                    (Point){patch.x + patch.width / 2, patch.y + patch.height / 2}, text, font);
}

/* A flame graph has no legend, so a name may be small and take two lines. Only a long one is cut.
 */
static void write_frame(Lettering *lettering, Rectangle patch, Colour colour, Text name)
{
    Shapes *shapes = &lettering->sheet->shapes;
    Font font = font_on(colour, patch.height, ANCHOR_START), largest = font;
    Point place = {patch.x + LETTERING_GAP / 2.0, patch.y + patch.height / 2};
    double room = patch.width - LETTERING_GAP;
    while (font.size >= SMALLEST_SIZE) {
        Text second = name, first = font_take_name_line(font, &second, room);
        double half = second.size ? (font.size + 1) / 2 : 0;
        if (font_width(font, second) <= room && 4 * half <= patch.height) {
            shapes_text(shapes, (Point){place.x, place.y - half}, first, font);
            shapes_text(shapes, (Point){place.x, place.y + half}, second, font);
            return;
        }
        font.size--;
    }
    Text start = font_cut(largest, name, room, lettering->arena);
    if (largest.size >= SMALLEST_SIZE && utf8_width(start) >= SHORTEST_CUT)
        shapes_text(shapes, place, start, largest);
}

static Rectangle patch_of(const Sheet *sheet, size_t band, double from, double to)
{
    Rectangle body = sheet_body(sheet, band);
    return (Rectangle){from, body.y, to - from, body.height};
}

static void add_inner_words(Lettering *lettering, size_t index)
{
    const Sheet *sheet = lettering->sheet;
    const Band *band = &sheet->picture->bands.at[index];
    for (size_t i = 0; i < band->box_count; i++) {
        const Box *box = &band->boxes[i];
        (sheet->picture->gutter ? write_inside : write_frame)(
            lettering, patch_of(sheet, index, sheet_x(sheet, box->from), sheet_x(sheet, box->to)),
            sheet_colour(sheet, box->colour), box->label);
    }
    for (size_t i = 0; band->cell_texts && i < sheet->picture->columns; i++)
        if (!isnan(band->levels[i]))
            write_inside(
                lettering,
                patch_of(sheet, index, sheet_column_x(sheet, i), sheet_column_x(sheet, i + 1)),
                sheet_heat(band->levels[i]), band->cell_texts[i]);
}

/* Columns of a band in which there is one name and nothing else. */
typedef struct {
    Name name;
    size_t band, from, to;
} Stretch;

static Name sole_name(const Band *band, size_t column)
{
    if (band->marks[column])
        return NO_NAME;
    if (band->names)
        return band->names[column];
    const Slice *slice = &band->slices[column];
    return slice->edge > 0 || slice->share > 0 || band->levels ? NO_NAME : slice->name;
}

/* Each name is written once, where it has the most room. */
static void add_state_names(Lettering *lettering)
{
    const Sheet *sheet = lettering->sheet;
    const Picture *picture = sheet->picture;
    ARRAY(Stretch) widest = {0};
    Dict places = {0};
    EACH (band, picture->bands) {
        for (size_t from = 0, to; (band->slices || band->names) && from < picture->columns;
             from = to) {
            Name name = sole_name(band, from);
            for (to = from + 1; to < picture->columns && sole_name(band, to) == name;)
                to++;
            uint64_t *place = name ? dict_put(&places, 0, KEY(name)) : NULL;
            if (place && !*place) {
                *PUSH(widest) = (Stretch){0};
                *place = widest.count;
            }
            if (place && to - from > widest.at[*place - 1].to - widest.at[*place - 1].from)
                widest.at[*place - 1] =
                    (Stretch){name, (size_t)(band - picture->bands.at), from, to};
        }
    }
    EACH (stretch, widest)
        write_inside(lettering,
                     patch_of(sheet, stretch->band, sheet_column_x(sheet, stretch->from),
                              sheet_column_x(sheet, stretch->to)),
                     sheet_colour(sheet, colour_of_name(picture->trace, stretch->name)),
                     short_name(picture->trace, stretch->name));
    free(widest.at);
    dict_free(&places);
}

/* Where the bands are too low for a label each, every second, fourth and so on has one, with a
 * line that points to it. */
void lettering_add(Sheet *sheet, Margins margins, Arena *arena)
{
    const Picture *picture = sheet->picture;
    double lowest = INFINITY;
    for (size_t i = 0; i < picture->bands.count; i++)
        lowest = MIN(lowest, sheet->places[i].height);
    size_t every = 1;
    while (lowest < SMALLEST_SIZE && (double)every * lowest < LETTERING_LINE &&
           every < picture->bands.count)
        every *= 2;
    double size =
        MIN(floor((double)every * lowest) - 1,
            margins.scale < 1 ? floor(LETTERING_SIZE * margins.scale - 0.5) : LETTERING_SIZE);
    Lettering lettering = {sheet, margins, arena, is_tree(picture),
                           CLAMP(size, SMALLEST_SIZE, LETTERING_SIZE)};
    for (size_t i = 0; i < picture->bands.count; i += every) {
        const Band *band = &picture->bands.at[i];
        if (band->height) {
            lettering.note_ys.count = 0;
            add_label(&lettering, i, every > 1);
            add_scale(&lettering, i);
        }
        if (band->kind == BAND_BAR)
            add_bar_note(&lettering, i);
        else if (band->levels && band->note.size)
            add_curve_note(&lettering, i);
        add_inner_words(&lettering, i);
    }
    add_state_names(&lettering);
    free(lettering.note_ys.at);
}
