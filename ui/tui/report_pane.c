#include "ui/tui/report_pane.h"

Area report_pane_area(const Browser *browser)
{
    enum { ROOMY = 30 };
    size_t height = browser->display.height, top = HEADER_ROWS + (height >= ROOMY);
    return (Area){top, height - MIN(height, top + FOOTER_ROWS)};
}

Page report_pane_page(Browser *browser)
{
    Pane *pane = browser_pane(browser);
    const Report *report = pane->view->report(pane->table);
    Page page = page_for_screen(report, browser->display.width, report_pane_area(browser).height,
                                pane->row);
    while (pane->row && !page_find(&page, pane->row))
        pane->row--;
    return page;
}

bool report_pane_has_more(Browser *browser)
{
    const Pane *pane = browser_pane(browser);
    if (!pane->table || browser->panel.lines.count)
        return false;
    Page page = report_pane_page(browser);
    page_free(&page);
    return page.rows > pane->top + report_pane_area(browser).height;
}

void report_pane_describe(Browser *browser, Buffer *text)
{
    const Pane *pane = browser_pane(browser);
    const char *name =
        pane->table ? pane->view->report(pane->table)->lines.at[pane->row].target.view : NULL;
    const View *view = name ? views_named(text_of(name)) : NULL;
    if (view)
        buffer_format(text, "Enter opens %s: %s", view->title, view->purpose);
}
