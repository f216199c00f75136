#include "ui/tui/draw_report.h"

#include "ui/tui/report_pane.h"

void draw_report(Browser *browser, Pane *pane)
{
    enum { ROWS_AROUND = 2 }; /* for a heading and a ruler, or for a legend */
    Area area = report_pane_area(browser);
    Page page = report_pane_page(browser);
    const PlacedLine *chosen = page_find(&page, pane->row);
    if (chosen) {
        size_t end = chosen->y + chosen->rows + ROWS_AROUND,
               start = chosen->y -
                       MIN(chosen->y, area.height > chosen->rows + ROWS_AROUND ? ROWS_AROUND : 0);
        pane->top = MIN(MAX(pane->top, end - MIN(end, area.height)), start);
    }
    pane->top = MIN(pane->top, page.rows - MIN(page.rows, area.height));
    page_paint(&page, &browser->canvas, area.y, area.height, pane->top, pane->row);
    page_free(&page);
}

void draw_report_panel(Browser *browser)
{
    Area area = report_pane_area(browser);
    Page page = page_for_screen(&browser->panel, browser->display.width, area.height, NO_LINE);
    browser->panel_top = MIN(browser->panel_top, page.rows - MIN(page.rows, area.height));
    page_paint(&page, &browser->canvas, area.y, area.height, browser->panel_top, NO_LINE);
    page_free(&page);
}
