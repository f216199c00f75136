#include "ui/tui/help.h"

void help_show(Browser *browser, int unused)
{
    (void)unused;
    for (const Action *action = browser->actions; action->name; action++) {
        if (action->section)
            report_add(&browser->panel, LINE_HEADING, "", "%s", action->section);
        report_add(&browser->panel, LINE_FACT, action->keys, "%s", action->help);
    }
    report_add(&browser->panel, LINE_HEADING, "", "Panes");
    EACH (tab, browser->tabs)
        report_add(&browser->panel, LINE_FACT, browser_intern(browser, ":%s", VIEWS[*tab]->name),
                   "%s", VIEWS[*tab]->purpose);
}
