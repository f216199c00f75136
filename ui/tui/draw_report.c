#include "ui/tui/draw_report.h"

#include "export/prose.h"

void draw_report(Browser *browser, const Report *report, Area area, uint64_t *top, uint64_t chosen)
{
    Canvas *canvas = &browser->canvas;
    const Trace *trace = browser->session->trace;
    size_t end = area.y + area.height, y = area.y + (area.height > 8);
    /* Lines wrap, so how many fit is only known here. */
    size_t first = MIN(chosen, report->lines.count - 1) + 1;
    for (size_t rows = 0;
         first && (rows += prose_line(canvas, 0, 0, trace, report, first - 1)) <= end - y;)
        first--;
    first = MIN(first, report->lines.count - 1);
    *top = chosen == UINT64_MAX ? MIN(*top, first) : first;
    browser->report_rows.count = 0;
    for (size_t line = *top; line < report->lines.count && y < end; line++) {
        size_t rows = prose_line(canvas, y, end, trace, report, line);
        for (; rows && y < end; rows--, y++) {
            while (browser->report_rows.count <= y)
                *PUSH(browser->report_rows) = (uint32_t)line;
            if (line == chosen && (report->lines.at[line].kind != LINE_HEADING || rows == 1))
                canvas_highlight_row(canvas, y);
        }
    }
}
