#include "ui/tui/areas.h"

#include "export/paint.h"
#include "export/prose.h"
#include "trace/main_type.h"
#include "ui/tui/lower.h"

enum { LEAST_ROWS_FOR_LOWER = 16, LEAST_LOWER_ROWS = 3, LEGEND_ROWS = 2 };

static size_t note_rows(const Pane *pane, size_t width)
{
    size_t rows = 0;
    EACH (note, pane->table->notes)
        rows += prose_wrap(&(Canvas){.display.width = width}, 1, 0, 0, *note, PLAIN);
    return rows;
}

static size_t legend_rows(const Picture *picture, size_t width, size_t most)
{
    enum { NARROW = 100 };
    size_t note = picture->note.size && most > 1, names = LEGEND_ROWS + (width < NARROW);
    return note +
           paint_legend(&(Canvas){.display.width = width}, 0, MIN(most - note, names), picture);
}

/* The rows that the lanes cannot share out evenly go first to what has `lent` them, and then to the
 * legend, the strip and the pane below. */
static void share_out_rest(Browser *browser, PaneAreas *areas, size_t end, size_t lent,
                           bool has_lower)
{
    enum { MORE_FOR_STRIP = 5 };
    const Picture *picture = &browser_pane(browser)->picture;
    size_t used = MIN(paint_band_row(picture, picture->bands.count) + 1, areas->picture.height),
           spare = areas->picture.height - MIN(used + lent, areas->picture.height);
    size_t for_legend = used < areas->picture.height;
    size_t kept = areas->legend.height;
    areas->legend.height =
        legend_rows(picture, browser->display.width, kept + MAX(spare, for_legend));
    spare = spare + kept - MIN(areas->legend.height, spare + kept);
    size_t taller =
        areas->strip_rows && browser->strip.known ? MIN(spare, MIN(end / 8, MORE_FOR_STRIP)) : 0;
    areas->strip_rows += taller;
    areas->picture.y += taller;
    areas->legend.y = areas->picture.y + used;
    size_t top = areas->legend.y + areas->legend.height;
    if (has_lower && end >= top + LEAST_LOWER_ROWS)
        areas->lower = (Area){top, end - top};
}

/* It stops counting at `most`. */
static size_t lanes_with_states(const Pane *pane, size_t most)
{
    const Ids *lanes = &pane->scope.selection.lanes;
    size_t count = 0;
    for (size_t i = 0; i < lanes->count && count < most; i++)
        count += main_type_track(pane->scope.trace, lanes->at[i]) != NULL;
    return count ? count : lanes->count;
}

/* Nothing here depends on the cursor, so moving it leaves the picture as it is. */
static void share_out_timeline(Browser *browser, PaneAreas *areas, size_t height)
{
    enum { RULER_ROWS = 2, SHORT_STACK_ROWS = 5 };
    const Pane *pane = browser_pane(browser);
    size_t lower =
        height >= LEAST_ROWS_FOR_LOWER ? lower_rows(browser, CLAMP(height / 4, 5, 14)) : 0;
    areas->strip_rows = height >= 10;
    areas->legend.height = height >= 30 ? 3 : height >= 8 ? 2 : 0;
    /* A row for each lane comes before a stack that nobody has asked for, and before notes. */
    size_t count = lanes_with_states(pane, 2 * height);
    /* Rows that stand for several lanes have a note, which is not to crowd out the names. */
    areas->legend.height += count == 2 * height && areas->legend.height == LEGEND_ROWS &&
                            height >= LEAST_ROWS_FOR_LOWER;
    /* So does half a row, where the terminal can show it. */
    if (count + RULER_ROWS + areas->strip_rows >= height && count < 2 * height &&
        display_can_halve(browser->display))
        count = (count + 1) / 2;
    size_t lanes = count + RULER_ROWS + areas->strip_rows, lent = 0;
    if (lanes < height && !browser->marked && !browser->lower_choice) {
        areas->legend.height = MIN(areas->legend.height, height - lanes);
        size_t left = height - lanes - areas->legend.height;
        lower = left >= LEAST_LOWER_ROWS ? MIN(lower, left) : 0;
        /* So that the lanes may grow by a row each, the stack can do with its innermost calls. */
        size_t least = MIN(lower, MAX(height / 7, SHORT_STACK_ROWS));
        if (left - least + 1 >= count) {
            areas->legend.height = MIN(areas->legend.height, 2);
            lent = lower - least;
        }
    }
    areas->picture = (Area){HEADER_ROWS + areas->strip_rows,
                            height - areas->strip_rows - areas->legend.height - lower + lent};
    share_out_rest(browser, areas, HEADER_ROWS + height, lent,
                   height >= LEAST_ROWS_FOR_LOWER && lower_view(browser));
}

/* A table that cannot be shown whole gets two fifths. A picture that is only paired with it takes
 * no more than a row for each lane. */
static size_t rows_above_picture(const Pane *pane, size_t room)
{
    enum { LEAST_PICTURE = 9, AROUND_BANDS = 7 };
    size_t whole = MAX(pane->table->count, 1) + 1 + pane->table->footer_rows,
           part = (room * 2 + 4) / 5,
           lanes = MAX(pane->scope.selection.lanes.count + AROUND_BANDS, LEAST_PICTURE);
    if (whole + MAX(part, LEAST_PICTURE) <= room)
        return whole;
    return MIN(whole, pane->view->pairs && !pane->view->picture_rows
                          ? MAX(part, room - MIN(lanes, room))
                          : part);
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
        areas.note_rows = MIN(note_rows(pane, display.width), 2 * height / 5);
        areas.table = (Area){HEADER_ROWS, height - areas.note_rows};
    }
    if (!pane_shows_picture(pane))
        return areas;
    if (pane_shows_table(pane))
        areas.table.height = rows_above_picture(pane, areas.table.height);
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
