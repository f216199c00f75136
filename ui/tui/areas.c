#include "ui/tui/areas.h"

#include "export/paint.h"
#include "export/prose.h"
#include "ui/tui/lower.h"

enum { LEAST_ROWS_FOR_LOWER = 16 };

static size_t note_rows(const Pane *pane, size_t width)
{
    size_t rows = 0;
    EACH (note, pane->table->notes)
        rows += prose_wrap(&(Canvas){.display.width = width}, 1, 0, 0, *note, PLAIN);
    return rows;
}

static void share_out_timeline(Browser *browser, PaneAreas *areas, size_t height)
{
    const Picture *picture = &browser_pane(browser)->picture;
    size_t lower =
        lower_view(browser) && height >= LEAST_ROWS_FOR_LOWER ? CLAMP(height / 4, 5, 14) : 0;
    areas->strip_rows = height >= 10;
    areas->legend.height = height >= 30 ? 3 : height >= 8 ? 2 : 0;
    areas->picture = (Area){HEADER_ROWS + areas->strip_rows,
                            height - areas->strip_rows - areas->legend.height - lower};
    /* The room that few lanes leave goes to the pane below. */
    size_t used = MIN(paint_band_row(picture, picture->bands.count) + 1, areas->picture.height);
    areas->legend.y = areas->picture.y + used;
    if (lower)
        areas->lower =
            (Area){areas->legend.y + areas->legend.height, lower + areas->picture.height - used};
}

PaneAreas areas_of(Browser *browser)
{
    const Pane *pane = browser_pane(browser);
    Display display = browser->display;
    size_t height = display.height - MIN(display.height, HEADER_ROWS + FOOTER_ROWS);
    PaneAreas areas = {0};
    if (browser_on_timeline(browser)) {
        share_out_timeline(browser, &areas, height);
        return areas;
    }
    if (pane_shows_table(pane)) {
        areas.note_rows = MIN(note_rows(pane, display.width), height / 4);
        areas.table = (Area){HEADER_ROWS, height - areas.note_rows};
    }
    if (!pane_shows_picture(pane))
        return areas;
    if (pane_shows_table(pane))
        areas.table.height =
            MIN(MAX(pane->table->count, 1) + 1 + pane->table->footer_rows, areas.table.height / 2);
    size_t above = areas.table.height ? areas.table.height + areas.note_rows + (height >= 30) : 0;
    areas.caption_rows = above || height >= 12;
    above = MIN(above + areas.caption_rows, height);
    size_t legend = height - above >= 24 ? 3 : height - above >= 8 ? 2 : 0;
    areas.picture = (Area){HEADER_ROWS + above, height - above - legend};
    size_t used =
        MIN(paint_band_row(&pane->picture, pane->picture.bands.count) + 1, areas.picture.height);
    areas.legend = (Area){areas.picture.y + used, height - above - used};
    return areas;
}
