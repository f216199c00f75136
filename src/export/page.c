#include "export/page.h"

#include "base/utf8.h"
#include "export/prose.h"

enum { USUAL_COLUMN = 38, MOST_ACROSS = 4, LONGEST_LABEL = 36, SCRIPT_WIDTH = 100 };
enum { MOST_TURNS = 48, PRINTED_EXTRA = 3 };

/* How much is shown. */
typedef struct {
    size_t extra, strip_height;
    bool brief, for_scripts;
    size_t chosen;
} Fit;

/* Lines from `first` up to `end`: a heading and all under it, or those before the first heading. */
typedef struct {
    size_t first, end, column;
} Part;

static Part part_at(const Report *report, size_t first)
{
    size_t end = first + 1;
    while (end < report->lines.count && report->lines.at[end].kind != LINE_HEADING)
        end++;
    return (Part){first, end, 0};
}

static LineKind family_of(const ReportLine *line)
{
    return line->kind == LINE_RULER ? LINE_STRIP : line->kind;
}

static void widen(LineShape *shape, const ReportLine *line, size_t width)
{
    enum { PERCENT_WIDTH = 6 };
    size_t most = line->kind == LINE_SHARE  ? width / 2
                  : line->kind == LINE_FACT ? width / 3
                                            : width / 4;
    shape->label_width =
        MAX(shape->label_width, MIN(utf8_width(line->label), MIN(most, LONGEST_LABEL)));
    shape->figure_width = MAX(shape->figure_width, MAX(line->figure.size, PERCENT_WIDTH));
    shape->text_width = MAX(shape->text_width, utf8_width(line->text));
    shape->before |= line->before.size > 0;
    shape->after |= line->after.size > 0;
}

/* Lines of one kind align within a part. Returns the row after it. */
static size_t place_part(Page *page, Part part, Fit fit, PlacedLine at)
{
    const ReportLine *lines = page->report->lines.at;
    LineShape shapes[LINE_LEGEND + 1] = {0};
    for (size_t i = part.first; i < part.end; i++)
        if (lines[i].extra <= fit.extra)
            widen(&shapes[family_of(&lines[i])], &lines[i], at.width);
    for (size_t i = part.first; i < part.end; i++) {
        if (lines[i].extra > fit.extra || (lines[i].kind == LINE_HEADING && !lines[i].text.size))
            continue;
        PlacedLine *placed = PUSH(page->lines);
        *placed = at;
        placed->line = i;
        placed->shape = shapes[family_of(&lines[i])];
        placed->shape.height = fit.strip_height;
        placed->shape.brief = fit.brief && i != fit.chosen;
        placed->shape.ruled = !fit.for_scripts;
        if (fit.for_scripts && lines[i].kind < LINE_RULER)
            placed->width +=
                lines[i].kind == LINE_SHARE ? placed->shape.text_width : utf8_width(lines[i].text);
        placed->rows =
            prose_line(&(Canvas){.display.width = placed->width}, &lines[i], &placed->shape);
        page->width = MAX(page->width, placed->x + placed->width);
        at.y += placed->rows;
    }
    return at.y;
}

static int by_reading_order(const void *a, const void *b)
{
    const PlacedLine *left = a, *right = b;
    return left->x != right->x ? ORDER(left->x, right->x) : ORDER(left->y, right->y);
}

static size_t count_columns(const Report *report, size_t first, size_t width, Fit fit)
{
    size_t parts = 0, most = report->most_columns ? MIN(report->most_columns, MOST_ACROSS) : 2;
    for (; first < report->lines.count && report->lines.at[first].narrow && parts < most; parts++)
        first = part_at(report, first).end;
    size_t fitting = width / (report->column_width ? report->column_width : USUAL_COLUMN);
    return fit.for_scripts ? 1 : CLAMP(parts, 1, fitting);
}

/* Sets out one wide part, or a run of narrow ones, each in the column that is shortest so far.
 * Returns the line after them. */
static size_t place_parts(Page *page, size_t first, size_t width, Fit fit)
{
    const Report *report = page->report;
    size_t columns = count_columns(report, first, width, fit), placed = page->lines.count,
           ends[MOST_ACROSS];
    for (size_t column = 0; column < MOST_ACROSS; column++)
        ends[column] = page->rows;
    bool narrow = report->lines.at[first].narrow;
    do {
        Part part = part_at(report, first);
        for (size_t column = 0; column < columns; column++)
            part.column = ends[column] < ends[part.column] ? column : part.column;
        size_t *end = &ends[part.column];
        *end = place_part(page, part, fit,
                          (PlacedLine){.x = part.column * (width / columns),
                                       .y = *end + (*end > 0),
                                       .width = width / columns});
        page->rows = MAX(page->rows, *end);
        first = part.end;
    } while (narrow && first < report->lines.count && report->lines.at[first].narrow);
    if (page->lines.count > placed)
        qsort(page->lines.at + placed, page->lines.count - placed, sizeof(PlacedLine),
              by_reading_order);
    return first;
}

static Page set_out(const Report *report, size_t width, Fit fit)
{
    Page page = {.report = report, .width = width};
    for (size_t first = 0; first < report->lines.count;)
        first = place_parts(&page, first, width, fit);
    return page;
}

static size_t rows_of(const Report *report, size_t width, Fit fit, bool with_lesser)
{
    Page page = set_out(report, width, fit);
    size_t rows = 0;
    bool lesser = false;
    EACH (placed, page.lines) {
        const ReportLine *line = &report->lines.at[placed->line];
        bool begins = placed->line && line[-1].kind == LINE_HEADING;
        lesser = line->kind == LINE_HEADING ? line->lesser : begins ? line[-1].lesser : lesser;
        rows = MAX(rows, lesser && !with_lesser ? 0 : placed->y + placed->rows);
    }
    page_free(&page);
    return rows;
}

/* Strips get a second row, and findings become whole. Then lists and strips grow by turns. */
static Fit grow_to(const Report *report, size_t width, size_t height)
{
    enum { ENTRIES_FOR_A_ROW = 2 };
    Fit fit = {.strip_height = 1, .brief = true, .chosen = 0};
    size_t most_extra = 0, tallest = 1;
    EACH (line, report->lines) {
        most_extra = MAX(most_extra, line->extra);
        tallest = MAX(tallest, line->strip.tallest);
    }
    bool all = rows_of(report, width, fit, true) <= height;
    for (size_t turn = 0; turn <= MOST_TURNS; turn++) {
        Fit more = fit;
        if (turn == 1)
            more.brief = false;
        else if (turn % (ENTRIES_FOR_A_ROW + 1))
            more.extra += fit.extra < most_extra;
        else
            more.strip_height += fit.strip_height < tallest;
        bool grows = more.brief != fit.brief || more.extra != fit.extra ||
                     more.strip_height != fit.strip_height;
        if (grows && rows_of(report, width, more, all) <= height)
            fit = more;
    }
    return fit;
}

Page page_for_screen(const Report *report, size_t width, size_t height, size_t chosen)
{
    Fit fit = grow_to(report, width, height);
    fit.chosen = chosen;
    return set_out(report, width, fit);
}

Page page_for_printing(const Report *report, size_t width)
{
    return set_out(report, width, (Fit){.extra = PRINTED_EXTRA, .strip_height = 2});
}

Page page_for_scripts(const Report *report)
{
    return set_out(report, SCRIPT_WIDTH,
                   (Fit){.extra = PRINTED_EXTRA, .strip_height = 1, .for_scripts = true});
}

void page_free(Page *page)
{
    free(page->lines.at);
    page->lines.at = NULL;
    page->lines.count = page->lines.room = 0;
}

/* By a mark in the margin, since reversed colours would turn the charts inside out. */
static void highlight(Canvas *canvas)
{
    for (size_t y = 0; y < canvas->display.height; y++) {
        for (size_t x = 0; x < canvas->display.width; x++) {
            Glyph *glyph = canvas_at(canvas, x, y);
            if (!glyph->style.ink && !glyph->style.paper && glyph->character != U'·' &&
                glyph->character != U'░')
                glyph->style.effects = BOLD;
        }
        canvas_put(canvas, 0, y, canvas->display.ascii ? '|' : ' ', (Style){ACCENT, 0, REVERSE});
    }
}

void page_paint(const Page *page, Canvas *canvas, size_t y, size_t height, size_t top,
                size_t chosen)
{
    Canvas own = {0};
    EACH (placed, page->lines) {
        const ReportLine *line = &page->report->lines.at[placed->line];
        /* A heading is of no use on the last row. */
        if (placed->y + placed->rows <= top ||
            placed->y + (line->kind == LINE_HEADING && height > 1) >= top + height)
            continue;
        Display display = canvas->display;
        display.width = placed->width;
        display.height = placed->rows;
        canvas_reset(&own, display);
        prose_line(&own, line, &placed->shape);
        if (placed->line == chosen)
            highlight(&own);
        for (size_t row = MAX(placed->y, top); row < MIN(placed->y + placed->rows, top + height);
             row++)
            for (size_t x = 0; x < placed->width && canvas_at(canvas, placed->x + x, y + row - top);
                 x++)
                *canvas_at(canvas, placed->x + x, y + row - top) =
                    *canvas_at(&own, x, row - placed->y);
    }
    canvas_free(&own);
}

const PlacedLine *page_find(const Page *page, size_t line)
{
    EACH (placed, page->lines)
        if (placed->line == line)
            return placed;
    return NULL;
}

static bool can_choose(const Page *page, const PlacedLine *placed)
{
    return report_can_choose(&page->report->lines.at[placed->line]);
}

size_t page_step(const Page *page, size_t line, bool down, size_t rows)
{
    const PlacedLine *from = page_find(page, line), *at = from;
    bool far = rows >= page->rows;
    while (at && (down ? at < &LAST(page->lines) : at > page->lines.at)) {
        at += down ? 1 : -1;
        if (!can_choose(page, at))
            continue;
        line = at->line;
        if (!far && (rows == 1 || MAX(at->y, from->y) - MIN(at->y, from->y) >= rows))
            break;
    }
    return line;
}

size_t page_beside(const Page *page, size_t line, bool right)
{
    const PlacedLine *from = page_find(page, line);
    size_t least = SIZE_MAX;
    EACH (placed, page->lines) {
        if (!from || !can_choose(page, placed) || placed->width != from->width ||
            (right ? placed->x != from->x + from->width : placed->x + placed->width != from->x))
            continue;
        size_t distance = MAX(placed->y, from->y) - MIN(placed->y, from->y);
        line = distance < least ? placed->line : line;
        least = MIN(least, distance);
    }
    return line;
}

size_t page_line_at(const Page *page, size_t x, size_t y)
{
    EACH (placed, page->lines)
        if (x - placed->x < placed->width && y - placed->y < placed->rows &&
            can_choose(page, placed))
            return placed->line;
    return NO_LINE;
}
