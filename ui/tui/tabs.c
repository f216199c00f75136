#include "ui/tui/tabs.h"

#include "ui/tui/dialog.h"
#include "ui/tui/questions.h"
#include "ui/tui/state.h"

/* The last tab stands for all that have none of their own. */
static const char *tab_title(const Browser *browser, size_t tab, bool *current)
{
    *current = browser->tabs.at[tab] == browser->state.view;
    bool more = tab == TAB_COUNT - 1 && browser->tabs.count > TAB_COUNT;
    for (size_t i = tab; more && i < browser->tabs.count; i++)
        *current |= browser->tabs.at[i] == browser->state.view;
    return *current ? browser_view(browser)->title
           : more   ? "More"
                    : VIEWS[browser->tabs.at[tab]]->title;
}

/* Draws them unless `canvas` is NULL. After the first `shown` come only the current one and the
 * last. Returns the tab at `x` or, for SIZE_MAX, their width. */
static size_t lay_out_tabs(const Browser *browser, Canvas *canvas, size_t shown, size_t x)
{
    size_t left = 0, count = MIN(browser->tabs.count, TAB_COUNT);
    for (size_t tab = 0; tab < count; tab++) {
        bool current, coloured = browser->display.colours;
        const char *title = tab_title(browser, tab, &current);
        if (tab >= shown && !current && tab + 1 < count)
            continue;
        if (canvas && current)
            canvas_format(canvas, left, 1, (Style){ACCENT, 0, REVERSE | BOLD}, "%c%zu %s%c",
                          coloured ? ' ' : '[', tab + 1, title, coloured ? ' ' : ']');
        else if (canvas)
            canvas_format(canvas, canvas_format(canvas, left + 1, 1, WITH(DIM), "%zu ", tab + 1), 1,
                          PLAIN, "%s", title);
        left += strlen(title) + 4;
        if (x < left)
            return tab;
    }
    return x == SIZE_MAX ? left : SIZE_MAX;
}

static size_t tabs_that_fit(const Browser *browser)
{
    size_t shown = TAB_COUNT;
    while (shown && lay_out_tabs(browser, NULL, shown, SIZE_MAX) > browser->display.width)
        shown--;
    return shown;
}

size_t tabs_at(Browser *browser, size_t x)
{
    return lay_out_tabs(browser, NULL, tabs_that_fit(browser), x);
}

void tabs_draw(Browser *browser)
{
    lay_out_tabs(browser, &browser->canvas, tabs_that_fit(browser), SIZE_MAX);
}

void tabs_next(Browser *browser, int direction)
{
    if (browser_on_timeline(browser) && browser->lower.table &&
        browser->in_lower == (direction < 0)) {
        browser->in_lower = direction > 0;
        return;
    }
    size_t count = browser->tabs.count, tab = 0;
    while (tab + 1 < count && browser->tabs.at[tab] != browser->state.view)
        tab++;
    state_show(browser, browser->tabs.at[(tab + (direction > 0 ? 1 : count - 1)) % count]);
}

void tabs_choose(Browser *browser, int tab)
{
    if (tab == TAB_COUNT - 1 && browser->tabs.count > TAB_COUNT)
        dialog_open(browser, ASK_PANE);
    else if (tab >= 0 && (size_t)tab < browser->tabs.count)
        state_show(browser, browser->tabs.at[tab]);
}
