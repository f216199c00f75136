#include "export/prose.h"

#include "base/utf8.h"
#include "views/picture.h"

enum { LONGEST_LABEL = 36, BAR_CELLS = 24 };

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

/* Labels line up within a run of lines of one kind. */
static size_t label_width(const Report *report, size_t index)
{
    enum { REACH = 64 };
    const ReportLine *lines = report->lines.at;
    size_t first = index, widest = 0;
    while (first && index - first < REACH && lines[first - 1].kind == lines[index].kind)
        first--;
    for (size_t i = first;
         i < MIN(report->lines.count, index + REACH) && lines[i].kind == lines[index].kind; i++)
        widest = MAX(widest, utf8_width(lines[i].label));
    return widest;
}

static size_t paint_share(Canvas *canvas, size_t x, size_t y, const Trace *trace,
                          const ReportLine *line)
{
    Buffer bar = {0};
    size_t width = MIN(BAR_CELLS, canvas->display.width / 4);
    canvas_add_bar(&bar, line->share, width);
    x = canvas_format(canvas, x, y, PLAIN, "%6s ", units_percent(line->share).text);
    canvas_text(
        canvas, x, y, width, buffer_text(&bar),
        (Style){line->name ? colour_of_name(trace, line->name) : colour_of_series(0), 0, 0});
    buffer_free(&bar);
    return x + width + 1;
}

size_t prose_line(Canvas *canvas, size_t y, size_t end, const Trace *trace, const Report *report,
                  size_t index)
{
    const ReportLine *line = &report->lines.at[index];
    if (line->kind == LINE_HEADING) {
        size_t above = index > 0;
        Text text = line->text.size ? line->text : line->label;
        return above + prose_wrap(canvas, 1, y + above, end, text, (Style){ACCENT, 0, BOLD});
    }
    size_t row = y < end ? y : SIZE_MAX;
    if (line->kind == LINE_FINDING || line->kind == LINE_WARNING) {
        bool warns = line->kind == LINE_WARNING;
        canvas_put(canvas, 1, row, warns ? '!' : U'▸', (Style){warns ? RED : ACCENT, 0, BOLD});
        return prose_wrap(canvas, 3, y, end, line->text, PLAIN);
    }
    size_t width = MIN(label_width(report, index), MIN(LONGEST_LABEL, canvas->display.width / 3)),
           x = width ? width + 5 : 3;
    canvas_text(canvas, 3, row, width, line->label, WITH(line->kind == LINE_FACT ? DIM : 0));
    if (line->kind == LINE_FACT)
        return prose_wrap(canvas, x, y, end, line->text, PLAIN);
    canvas_text(canvas, paint_share(canvas, x, row, trace, line), row, SIZE_MAX, line->text,
                WITH(DIM));
    return 1;
}
