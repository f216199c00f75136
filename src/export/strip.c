#include "export/strip.h"

#include "base/utf8.h"

#include <math.h>

enum { MARGIN = 9 };

typedef struct {
    size_t x, width;
} Plot;

static Plot plot_of(const Canvas *canvas, size_t x, const LineShape *shape)
{
    size_t left = x + shape->label_width + 1 + (shape->before ? MARGIN : 0),
           right =
               1 + (shape->text_width ? shape->text_width + 1 : 0) + (shape->after ? MARGIN : 0);
    return (Plot){left, canvas->display.width - MIN(left + right, canvas->display.width)};
}

static bool has_colours(const Canvas *canvas)
{
    return canvas->display.colours >= 256 && !canvas->display.ascii;
}

/* Finds the colour that has more than half of the weight, or else one that has much. */
typedef struct {
    Colour colour;
    double lead;
} Vote;

static void vote(Vote *poll, Colour colour, double weight)
{
    poll->lead += colour == poll->colour ? weight : -weight;
    if (poll->lead < 0)
        *poll = (Vote){colour, -poll->lead};
}

/* The mean of the steps that fall into one of `width` columns. */
static StripStep step_at(const Strip *strip, size_t column, size_t width)
{
    size_t from = column * strip->count, to = from + strip->count;
    if (strip->count <= width)
        return strip->steps[(from + to) / 2 / width];
    Vote bar = {0}, ground = {0};
    double level = 0, idle = 0;
    for (size_t i = from / width; i * width < to; i++) {
        const StripStep *step = &strip->steps[i];
        double weight = (double)(MIN(to, (i + 1) * width) - MAX(from, i * width));
        level += weight * step->level;
        idle += weight * step->idle;
        vote(&bar, step->bar, weight * step->level);
        vote(&ground, step->ground, weight * (1 - step->level - step->idle));
    }
    return (StripStep){(float)(level / (double)strip->count), bar.colour, ground.colour,
                       (float)(idle / (double)strip->count)};
}

/* The bar and the ground reach so many eighths into the cell. It has room for only two colours. */
static void paint_cell(Canvas *canvas, size_t x, size_t y, StripStep step, size_t bar,
                       size_t ground, bool top)
{
    Colour larger = 2 * bar >= ground ? step.bar : step.ground;
    if (ground == 8 && bar % 8)
        canvas_put(canvas, x, y, U'▀' + (uint32_t)bar, (Style){step.bar, step.ground, 0});
    else if (ground == 8 && has_colours(canvas) && top)
        /* The gap parts the strip from the one above. */
        canvas_put(canvas, x, y, U'▔', (Style){larger, 0, REVERSE});
    else if (ground == 8 && has_colours(canvas))
        canvas_put(canvas, x, y, ' ', (Style){0, larger, 0});
    else if (ground)
        canvas_put(canvas, x, y, U'▀' + (uint32_t)ground, (Style){larger, 0, 0});
}

/* What is more than `least` is at least one eighth high. */
static size_t eighths_of(double level, double least, size_t height)
{
    return MAX((size_t)lround(CLAMP(level, 0, 1) * 8 * (double)height), level > least);
}

static void paint_step(Canvas *canvas, size_t x, size_t height, StripStep step)
{
    const double least = step.ground || step.idle > 0 ? 0.01 : 1e-5;
    if (!has_colours(canvas))
        step = (StripStep){step.level + step.idle, step.bar, 0, 0};
    size_t bar = eighths_of(step.level, least, height),
           ground = MAX(bar, step.ground ? eighths_of(1 - step.idle, least, height) : 0);
    for (size_t row = 0; row < height; row++)
        paint_cell(canvas, x, height - 1 - row, step, MIN(bar - MIN(bar, 8 * row), 8),
                   MIN(ground - MIN(ground, 8 * row), 8), row + 1 == height);
    if (step.idle > 0 && !ground)
        canvas_put(canvas, x, (height - 1) / 2, U'·', WITH(DIM));
}

/* Time that is not drawn to scale. */
static void paint_break(Canvas *canvas, size_t x, size_t y)
{
    canvas_text(canvas, x, y, MARGIN - 1, TEXT("░░░//░░░"), WITH(DIM));
}

static size_t paint_steps(Canvas *canvas, size_t x, const ReportLine *line, const LineShape *shape)
{
    Plot plot = plot_of(canvas, x, shape);
    size_t height = CLAMP(shape->height, 1, line->strip.tallest), end = plot.x + plot.width;
    if (!canvas->display.height)
        return height;
    canvas_text(canvas, x, (height - 1) / 2, shape->label_width, line->label, PLAIN);
    for (size_t column = 0; column < plot.width; column++)
        paint_step(canvas, plot.x + column, height, step_at(&line->strip, column, plot.width));
    for (size_t y = 0; y < height; y++) {
        if (shape->before)
            paint_break(canvas, plot.x - MARGIN, y);
        if (shape->after)
            paint_break(canvas, end + 1, y);
    }
    size_t width = canvas->display.width;
    canvas_text(canvas, width - MIN(utf8_width(line->text) + 1, width), (height - 1) / 2, SIZE_MAX,
                line->text, PLAIN);
    return height;
}

/* The least of 1, 2, 5, 10 and so on, such that every so many marks have room for their labels. */
static size_t marks_apart(const ReportLine *line, size_t width)
{
    size_t widest = 0;
    for (size_t i = 0; i < line->piece_count; i++)
        widest = MAX(widest, utf8_width(line->pieces[i].label));
    size_t fitting = MAX(width / (widest + 3), 1);
    return (size_t)units_round_step((Time)MAX((line->piece_count + fitting - 1) / fitting, 1));
}

static void paint_ruler(Canvas *canvas, size_t x, const ReportLine *line, const LineShape *shape)
{
    Plot plot = plot_of(canvas, x, shape);
    size_t free_from = plot.x, end = plot.x + plot.width, apart = marks_apart(line, plot.width);
    canvas_text(canvas, x, 0, shape->label_width, line->label, WITH(DIM));
    canvas_text(canvas, plot.x - MIN(MARGIN, plot.x), 0, MARGIN, line->before, WITH(DIM));
    canvas_text(canvas, end + 1, 0, MARGIN, line->after, WITH(DIM));
    for (size_t i = 0; i < line->piece_count; i++) {
        const Piece *mark = &line->pieces[i];
        size_t at = plot.x + (size_t)lround(CLAMP(mark->at, 0, 1) * (double)plot.width);
        if (mark->number % (int64_t)apart || at < free_from ||
            at + 1 + utf8_width(mark->label) > end)
            continue;
        canvas_put(canvas, at, 0, U'▏', WITH(DIM));
        free_from = canvas_text(canvas, at + 1, 0, SIZE_MAX, mark->label, WITH(DIM)) + 1;
    }
    size_t width = canvas->display.width;
    canvas_text(canvas, width - MIN(utf8_width(line->text) + 1, width), 0, SIZE_MAX, line->text,
                WITH(DIM));
}

/* Without colours, the text says what the bars are. */
static void paint_legend(Canvas *canvas, size_t x, const ReportLine *line)
{
    if (!has_colours(canvas)) {
        canvas_format(canvas, x, 0, WITH(DIM), "%s %.*s", line->text.at, WHOLE(line->after));
        return;
    }
    size_t remark = line->after.size ? utf8_width(line->after) + 2 : 0;
    for (size_t i = 0; i < line->piece_count; i++) {
        const Piece *piece = &line->pieces[i];
        size_t width = MIN(utf8_width(piece->label), canvas->display.width / 4);
        if (x + 3 + width + remark > canvas->display.width)
            break;
        canvas_put(canvas, x, 0, piece->colour ? U'■' : U'·', (Style){piece->colour, 0, 0});
        x = canvas_text(canvas, x + 2, 0, width, piece->label, WITH(DIM)) + 2;
    }
    if (x + utf8_width(line->after) < canvas->display.width)
        canvas_text(canvas, x, 0, SIZE_MAX, line->after, WITH(DIM));
}

size_t strip_paint(Canvas *canvas, size_t x, const ReportLine *line, const LineShape *shape)
{
    if (line->kind == LINE_STRIP)
        return paint_steps(canvas, x, line, shape);
    if (line->kind == LINE_RULER)
        paint_ruler(canvas, x, line, shape);
    else
        paint_legend(canvas, x, line);
    return 1;
}
