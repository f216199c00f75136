#include "ui/tui/help.h"

#include "export/page.h"
#include "ui/tui/refusals.h"
#include "ui/tui/report_pane.h"

enum { BRIEF_COLUMN = 26, FULL_COLUMN = 90 };

static void add_key(Report *report, const char *keys, const char *meaning)
{
    report_add(report, LINE_FACT, keys, "%s", meaning)->colour = ACCENT;
}

/* An action of this pane is never left out, even if it has no words for a small screen. */
static void add_briefly(Report *report, const Action *action)
{
    Text keys = text_of(action->keys), words = text_of(action->brief);
    if (action->brief && !words.size)
        return;
    keys = action->brief ? text_cut(&words, '\t') : text_word(&keys);
    add_key(report, text_keep(&report->arena, keys).at, action->brief ? words.at : action->name);
}

/* Those that only some panes have come first, under the pane's name. */
static void add_actions(Browser *browser, bool own, bool brief)
{
    Report *report = &browser->panel;
    const char *heading = own ? browser_view(browser)->title : NULL;
    for (const Action *action = browser->actions; action->name; action++) {
        heading = !own && action->section ? action->section : heading;
        if ((action->needs != 0) != own || !refusals_allow(browser, action) ||
            (brief && action->brief && !*action->brief))
            continue;
        if (heading)
            report_add_part(report, "%s", heading);
        heading = NULL;
        if (brief)
            add_briefly(report, action);
        else
            add_key(report, action->keys, action->help);
    }
}

/* Returns whether they fit on one page. */
static bool list_own_keys(Browser *browser, bool brief)
{
    Report *report = &browser->panel;
    report_free(report);
    report->column_width = brief ? BRIEF_COLUMN : FULL_COLUMN;
    report->most_columns = SIZE_MAX;
    add_actions(browser, true, brief);
    add_actions(browser, false, brief);
    size_t height = report_pane_area(browser).height;
    Page page = page_for_screen(report, browser->display.width, height, NO_LINE);
    page_free(&page);
    return page.rows <= height;
}

static void list_all(Browser *browser)
{
    Report *report = &browser->panel;
    report_free(report);
    for (const Action *action = browser->actions; action->name; action++) {
        if (action->section)
            report_add(report, LINE_HEADING, "", "%s", action->section);
        add_key(report, action->keys, action->help);
    }
    report_add(report, LINE_HEADING, "", "Panes");
    EACH (tab, browser->tabs)
        add_key(report, browser_intern(browser, ":%s", VIEWS[*tab]->name), VIEWS[*tab]->purpose);
}

bool help_has_more(const Browser *browser)
{
    return browser->panel.column_width;
}

void help_show(Browser *browser, int unused)
{
    (void)unused;
    browser->panel_top = 0;
    if (help_has_more(browser))
        list_all(browser);
    else if (!list_own_keys(browser, false))
        list_own_keys(browser, true);
}
