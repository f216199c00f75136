#include "views/report.h"

#include <stdio.h>

ReportLine *report_add(Report *report, LineKind kind, const char *label, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    *PUSH(report->lines) = (ReportLine){
        .kind = kind, .label = text_of(label), .text = text_keep(&report->arena, text_of(text))};
    return &LAST(report->lines);
}

ReportLine *report_add_part(Report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *title = text_vformat(format, arguments);
    va_end(arguments);
    report_add(report, LINE_HEADING, "", "%s", title)->narrow = true;
    free(title);
    return &LAST(report->lines);
}

ReportLine *report_add_strip(Report *report, const char *label, size_t steps, size_t tallest)
{
    ReportLine *line = report_add(report, LINE_STRIP, label, "%s", "");
    size_t bytes = steps * sizeof(StripStep);
    line->strip = (Strip){memset(arena_get(&report->arena, bytes), 0, bytes), steps, tallest};
    return line;
}

void report_add_piece(Report *report, double at, const char *label, Colour colour)
{
    ReportLine *line = &LAST(report->lines);
    size_t count = line->piece_count++;
    /* The room doubles whenever the count reaches a power of two. */
    if (!(count & (count - 1))) {
        Piece *pieces = arena_get(&report->arena, MAX(2 * count, 1) * sizeof *pieces);
        line->pieces = count ? memcpy(pieces, line->pieces, count * sizeof *pieces) : pieces;
    }
    line->pieces[count] = (Piece){at, text_keep(&report->arena, text_of(label)), colour, 0};
}

void report_add_mark(Report *report, double at, const char *label, int64_t number)
{
    report_add_piece(report, at, label, 0);
    LAST(report->lines).pieces[LAST(report->lines).piece_count - 1].number = number;
}

void report_mark_times(Report *report, Window window, int decimals)
{
    enum { MARKS = 24 };
    Time length = MAX(window.to - window.from, 1), step = units_round_step(length / MARKS + 1);
    for (Wide time = window.from / step * (Wide)step; time < window.to; time += step)
        if (time >= window.from)
            report_add_mark(
                report, (double)(time - window.from) / (double)length,
                units_instant((Time)time, decimals, step, MAX(-window.from, window.to)).text,
                (int64_t)(time / step));
}

size_t report_extra(size_t entry)
{
    enum { ALWAYS_SHOWN = 3 };
    return entry + 1 - MIN(entry + 1, ALWAYS_SHOWN);
}

bool report_can_choose(const ReportLine *line)
{
    return line->kind != LINE_HEADING && line->kind != LINE_RULER && line->kind != LINE_LEGEND;
}

void report_free(Report *report)
{
    free(report->lines.at);
    arena_free(&report->arena);
    *report = (Report){0};
}
