#include "ui/tui/tabs.h"

#include "ui/tui/dialog.h"
#include "ui/tui/questions.h"
#include "ui/tui/state.h"

enum { LOOSE = 3, TIGHT = 2 };

typedef struct {
    const View *view; /* NULL stands for all that have no tab of their own */
    const char *title;
    size_t digit; /* 0 if it has none */
    bool current, empty;
} Tab;

typedef struct {
    Tab at[MOST_VIEWS];
    size_t count;
    size_t padding; /* the cells that a tab takes besides its key and title */
} Tabs;

static bool has_data(const Browser *browser, const View *view)
{
    EACH (tab, browser->tabs)
        if (VIEWS[*tab] == view)
            return true;
    return false;
}

static Tabs list_tabs(const Browser *browser)
{
    Tabs tabs = {.padding = LOOSE};
    bool shown = false;
    for (const View *const *view = VIEWS; *view; view++) {
        Tab tab = {*view, (*view)->title, views_digit(*view), *view == browser_view(browser),
                   !has_data(browser, *view)};
        if (!tab.digit && (tab.empty || !views_is_special(*view)))
            continue;
        tabs.at[tabs.count++] = tab;
        shown |= tab.current;
    }
    tabs.at[tabs.count++] =
        (Tab){NULL, shown ? "More" : browser_view(browser)->title, MORE_DIGIT, !shown, false};
    return tabs;
}

/* What is pressed for it. */
static Label key_of(const Tab *tab)
{
    return tab->digit ? units_count(tab->digit) : (Label){"Tab"};
}

static size_t width_of(const Tabs *tabs, const Tab *tab)
{
    return strlen(key_of(tab).text) + strlen(tab->title) + (tab->current ? LOOSE : tabs->padding);
}

/* Returns false if all are as short as they get. */
static bool shorten_one(Tabs *tabs)
{
    static const char *const SHORT_TITLES[][2] = {
        {"Messages", "Msgs"}, {"Profile", "Prof"}, {"Timeline", "Time"}, {"Overview", "Over"}};
    for (size_t i = 0; i < COUNT(SHORT_TITLES); i++) {
        for (Tab *tab = tabs->at; tab < tabs->at + tabs->count; tab++) {
            if (!tab->current && strcmp(tab->title, SHORT_TITLES[i][0]) == 0) {
                tab->title = SHORT_TITLES[i][1];
                return true;
            }
        }
    }
    return false;
}

/* The last one without data, or else the last that may go. */
static bool drop_one(Tabs *tabs)
{
    Tab *dropped = NULL;
    for (Tab *tab = tabs->at; tab < tabs->at + tabs->count; tab++)
        if (tab->view && !tab->current && (!dropped || tab->empty || !dropped->empty))
            dropped = tab;
    if (dropped)
        memmove(dropped, dropped + 1, (size_t)(tabs->at + --tabs->count - dropped) * sizeof(Tab));
    return dropped;
}

/* Beside the panes of a campaign or a memory log, those of a trace would only be in the way. */
static Tabs without_foreign(Tabs tabs)
{
    size_t kept = 0;
    bool special = false;
    for (size_t i = 0; i < tabs.count; i++)
        special |= !tabs.at[i].digit;
    for (size_t i = 0; i < tabs.count; i++)
        if (!special || !tabs.at[i].empty || tabs.at[i].current)
            tabs.at[kept++] = tabs.at[i];
    tabs.count = kept;
    return tabs;
}

static Tabs tabs_that_fit(const Browser *browser)
{
    for (Tabs tabs = without_foreign(list_tabs(browser));;) {
        size_t width = 0;
        for (size_t i = 0; i < tabs.count; i++)
            width += width_of(&tabs, &tabs.at[i]);
        if (width <= browser->display.width)
            return tabs;
        if (tabs.padding > TIGHT)
            tabs.padding--;
        else if (!shorten_one(&tabs) && !drop_one(&tabs))
            return tabs;
    }
}

static void draw_tab(Canvas *canvas, size_t x, const Tab *tab)
{
    Label key = key_of(tab);
    bool coloured = canvas->display.colours;
    if (tab->current)
        canvas_format(canvas, x, 1, (Style){ACCENT, 0, REVERSE | BOLD}, "%c%s %s%c",
                      coloured ? ' ' : '[', key.text, tab->title, coloured ? ' ' : ']');
    else
        canvas_text(canvas,
                    canvas_format(canvas, x + 1, 1, tab->empty ? WITH(DIM) : (Style){ACCENT, 0, 0},
                                  "%s ", key.text),
                    1, SIZE_MAX, text_of(tab->title), WITH(tab->empty ? DIM : 0));
}

void tabs_draw(Browser *browser)
{
    Tabs tabs = tabs_that_fit(browser);
    for (size_t i = 0, x = 0; i < tabs.count; x += width_of(&tabs, &tabs.at[i++]))
        draw_tab(&browser->canvas, x, &tabs.at[i]);
}

static void choose(Browser *browser, const Tab *tab)
{
    if (!tab->view)
        dialog_open(browser, ASK_PANE);
    else if (tab->empty)
        browser_say(browser, "This input has nothing for the %s pane.", tab->title);
    else
        state_show(browser, views_index(tab->view));
}

void tabs_choose(Browser *browser, size_t digit)
{
    Tabs tabs = list_tabs(browser);
    for (size_t i = 0; i < tabs.count; i++)
        if (tabs.at[i].digit == digit)
            choose(browser, &tabs.at[i]);
}

void tabs_click(Browser *browser, size_t x)
{
    Tabs tabs = tabs_that_fit(browser);
    for (size_t i = 0, left = 0; i < tabs.count; left += width_of(&tabs, &tabs.at[i++]))
        if (x >= left && x < left + width_of(&tabs, &tabs.at[i]))
            choose(browser, &tabs.at[i]);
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
