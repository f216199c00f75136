#include "ui/tui/open.h"

#include "base/spelling.h"
#include "ui/tui/inspect.h"
#include "ui/tui/job.h"
#include "ui/tui/state.h"
#include "ui/tui/timeline.h"
#include "views/band.h"

static void add_fact(Report *report, const char *label, Text text)
{
    if (text.size)
        report_add(report, LINE_FACT, label, "%s", "")->text = text_keep(&report->arena, text);
}

/* What demangling and shortening have left out of a name. */
static void add_spellings(Report *report, Text name, Text shown)
{
    Buffer whole = {0};
    if (spelling_add(&whole, name, SPELLING_WHOLE) && !text_equal(buffer_text(&whole), shown))
        add_fact(report, "  in full", buffer_text(&whole));
    if (!text_equal(buffer_text(&whole), name))
        add_fact(report, "  in the file", name);
    buffer_free(&whole);
}

static void prepare_columns(Browser *browser, void *context)
{
    (void)browser;
    Pane *pane = context;
    table_prepare(pane->table, UINT64_MAX);
    table_fetch(&(Fetch){pane->table, UINT64_MAX, &pane->text, {0}}, pane->ids.at, pane->ids.count,
                pane->cells.at);
}

/* The columns on request are worked out for the details, and the rows fetched again. */
static bool has_every_column(Browser *browser, Pane *pane)
{
    return !pane->table || !table_flagged(pane->table, COLUMN_ON_REQUEST) ||
           job_run(browser, JOB_SHOWN, "Working out the details", prepare_columns, pane);
}

void open_details(Browser *browser, int unused)
{
    (void)unused;
    Pane *pane = browser_focus(browser);
    Row row;
    if (!has_every_column(browser, pane) || !pane_row(pane, pane->row, &browser->panel.arena, &row))
        return;
    Buffer text = {0};
    report_add(&browser->panel, LINE_HEADING, "", "%s, row %s", pane->view->title,
               units_count(pane->row + 1).text);
    for (size_t i = 0; i < pane->table->width; i++) {
        const Column *column = &pane->table->columns[i];
        text.count = 0;
        cell_add_readable(&text, row.cells[i], column->unit, pane->table->trace);
        if (column->unit >= UNIT_INSTANT && row.cells[i].tag) {
            buffer_string(&text, "   (");
            cell_add_exact(&text, row.cells[i]);
            buffer_byte(&text, ')');
        }
        add_fact(&browser->panel, column->name, buffer_text(&text));
        if (cell_as_name(row.cells[i]))
            add_spellings(&browser->panel, cell_as_text(row.cells[i]), buffer_text(&text));
    }
    if (pane->view->detail && (pane->view->groups || !pane->request.by))
        pane->view->detail(&row, &browser->panel);
    buffer_free(&text);
}

void open_row(Browser *browser, int unused)
{
    Pane *pane = browser_focus(browser);
    Arena arena = {0};
    Inspection inspection;
    Row row;
    if (inspect_cell(pane, &arena, &inspection) || !pane->built)
        ;
    else if (view_can(pane->view, VIEW_TIMELINE) && pane_band(pane))
        inspection.target =
            band_target(pane_band(pane), &pane->scope, browser->state.cursor.time, &arena);
    else if (pane->view->report && pane->table)
        inspection.target = pane->view->report(pane->table)->lines.at[pane->row].target;
    else if (pane_has_row_cursor(pane) && pane_row(pane, pane->row, &arena, &row))
        view_open(pane->view, &row, &inspection.target);
    if (inspection.target.view)
        state_follow(browser, &inspection.target);
    else if (view_can(pane->view, VIEW_TIMELINE))
        timeline_fold(browser);
    else if (pane_has_row_cursor(pane))
        open_details(browser, unused);
    arena_free(&arena);
}
