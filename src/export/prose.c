#include "export/prose.h"

#include "base/utf8.h"
#include "export/strip.h"
#include "views/colour.h"

#include <math.h>

enum { INDENT = 3 };

/* Removes and returns as much as fits, ending at a blank if there is one. */
static Text take_line(Text *text, size_t width)
{
    const char *blank = NULL;
    Text rest = *text, ahead = rest;
    for (size_t used = 0; rest.size; rest = ahead) {
        blank = rest.at[0] == ' ' && used ? rest.at : blank;
        used += utf8_character_width(utf8_harmless(utf8_take(&ahead)));
        if (used > width && rest.at > text->at)
            break;
    }
    Text line = text_between(text->at, rest.size && blank ? blank : rest.at);
    *text = text_after(*text, line.size + (rest.size && blank));
    return line;
}

size_t prose_wrap(Canvas *canvas, size_t x, size_t y, size_t end, Text text, Style style)
{
    size_t rows = 0, width = canvas->display.width - MIN(x + 1, canvas->display.width);
    do {
        Text line = take_line(&text, MAX(width, 8));
        if (y + rows < end)
            canvas_text(canvas, x, y + rows, SIZE_MAX, line, style);
        rows++;
    } while (text.size);
    return rows;
}

/* The first sentence, if the whole would take many rows. */
static Text brief_of(Text text, size_t width)
{
    const char *stop = text_find(text, ". ");
    return stop && utf8_width(text) > width ? text_between(text.at, stop + 1) : text;
}

static size_t paint_finding(Canvas *canvas, const ReportLine *line, bool brief)
{
    enum { BRIEF_ROWS = 2 };
    bool warns = line->kind == LINE_WARNING;
    canvas_put(canvas, 1, 0, warns ? '!' : U'▸', (Style){warns ? RED : ACCENT, 0, BOLD});
    size_t width = MAX(canvas->display.width - MIN(INDENT + 1, canvas->display.width), 8);
    Text text = brief ? brief_of(line->text, width) : line->text;
    size_t rows = prose_wrap(canvas, INDENT, 0, brief ? 1 : SIZE_MAX, text, PLAIN);
    if (!brief || rows == 1)
        return rows;
    take_line(&text, width);
    canvas_text(canvas, INDENT, 1, width, text, PLAIN);
    return BRIEF_ROWS;
}

static size_t paint_part_of_bar(Canvas *canvas, size_t x, double cells, Colour colour)
{
    Buffer bar = {0};
    size_t width = (size_t)ceil(cells);
    canvas_add_bar(&bar, cells / (double)MAX(width, 1), width);
    x = canvas_text(canvas, x, 0, width, text_trim_end(buffer_text(&bar)), (Style){colour, 0, 0});
    buffer_free(&bar);
    return x;
}

static void paint_bar(Canvas *canvas, size_t x, size_t width, const ReportLine *line)
{
    canvas_fill(canvas, x, 0, canvas->display.colours ? width : 0, U'·', WITH(DIM));
    size_t pieces = canvas->display.colours ? line->piece_count : 0;
    if (!pieces)
        paint_part_of_bar(canvas, x, CLAMP(line->share, 0, 1) * (double)width,
                          line->colour ? line->colour : colour_of_series(0));
    double end = 0;
    for (size_t i = 0, at = x; i < pieces; i++) {
        end = MIN(end + line->pieces[i].at, 1);
        double cells = end * (double)width - (double)(at - x);
        at = paint_part_of_bar(canvas, at, MAX(i + 1 < pieces ? round(cells) : cells, 0),
                               line->pieces[i].colour);
    }
}

/* Where room is short, the text goes. */
static void paint_share(Canvas *canvas, size_t x, const ReportLine *line, const LineShape *shape)
{
    enum { SHORTEST_BAR = 3, PLAIN_BAR = 24 };
    Label percent = units_percent(line->share);
    Text figure = line->figure.size ? line->figure : text_of(percent.text);
    x += shape->figure_width;
    canvas_text(canvas, x - MIN(utf8_width(figure), x), 0, SIZE_MAX, figure, PLAIN);
    x++;
    size_t end = canvas->display.width - MIN(1, canvas->display.width), room = end - MIN(x, end),
           text = shape->text_width && shape->text_width + 1 + SHORTEST_BAR <= room
                      ? shape->text_width + 1
                      : 0,
           width = shape->ruled ? room - text : MIN(room - text, PLAIN_BAR);
    paint_bar(canvas, x, width, line);
    if (text)
        canvas_text(canvas, x + width + (shape->ruled ? text - utf8_width(line->text) : 1), 0, text,
                    line->text, WITH(DIM));
}

static void paint_heading(Canvas *canvas, const ReportLine *line, bool ruled)
{
    size_t width = canvas->display.width, caption = line->label.size ? line->label.size + 1 : 0,
           x = canvas_text(canvas, 1, 0, SIZE_MAX, line->text, (Style){ACCENT, 0, BOLD}) + 1,
           rule = ruled ? width - MIN(x + 1 + caption, width) : 0;
    canvas_fill(canvas, x, 0, rule, U'─', WITH(DIM));
    if (caption)
        canvas_format(canvas, x + rule, 0, WITH(DIM), ruled ? " %s" : "(share, %s)",
                      line->label.at);
}

size_t prose_line(Canvas *canvas, const ReportLine *line, const LineShape *shape)
{
    if (line->kind == LINE_HEADING) {
        paint_heading(canvas, line, shape->ruled);
        return 1;
    }
    if (line->kind == LINE_FINDING || line->kind == LINE_WARNING)
        return paint_finding(canvas, line, shape->brief);
    size_t width = shape->label_width, x = width ? INDENT + width + 2 : INDENT;
    if (line->kind >= LINE_RULER)
        return strip_paint(canvas, INDENT, line, shape);
    canvas_text(canvas, INDENT, 0, width, line->label,
                line->colour && line->kind == LINE_FACT ? (Style){line->colour, 0, BOLD}
                                                        : WITH(line->kind == LINE_FACT ? DIM : 0));
    if (line->kind == LINE_FACT)
        return prose_wrap(canvas, x, 0, SIZE_MAX, line->text, PLAIN);
    paint_share(canvas, x - 1, line, shape);
    return 1;
}
