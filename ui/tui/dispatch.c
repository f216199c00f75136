#include "ui/tui/dispatch.h"

#include "ui/tui/help.h"
#include "ui/tui/mouse.h"
#include "ui/tui/move.h"
#include "ui/tui/open.h"
#include "ui/tui/tabs.h"
#include "ui/tui/tree.h"

/* Over a panel, moving scrolls it and the rest closes it. */
static void panel_action(Browser *browser, const Action *action)
{
    int how = action && action->run == move_down   ? action->argument
              : action && action->run == tree_fold ? MOVE_PAGE
                                                   : 0;
    uint64_t distance = abs(how) == MOVE_STEP ? 1
                        : abs(how) == MOVE_END
                            ? UINT32_MAX
                            : browser->display.height / (abs(how) == MOVE_PAGE ? 1 : 2) * 3 / 4;
    browser->panel_top = how > 0   ? browser->panel_top + distance
                         : how < 0 ? browser->panel_top - MIN(browser->panel_top, distance)
                                   : 0;
    if (!how)
        report_free(&browser->panel);
    browser->quit = action && action->run == move_quit;
}

void dispatch_key(Browser *browser, const Key *key)
{
    const Action *found = NULL;
    for (const Action *action = browser->actions; action->name; action++)
        if (action_has_key(action, key) &&
            (!found || !action_applies(found, browser_view(browser))))
            found = action;
    if (found && found->run == help_show && help_has_more(browser))
        help_show(browser, 0);
    else if (browser->panel.lines.count)
        panel_action(browser, found);
    else if (found && found->refusal && found->refusal(browser))
        browser_say(browser, "%s", found->refusal(browser));
    else if (found && (action_applies(found, browser_view(browser)) || found->run == open_details))
        found->run(browser, found->argument);
    else if (found)
        browser_say(browser, "%s is for other panes%s.", key_is(key, " ") ? "Space" : key->name,
                    action_elsewhere(found, &browser->arena));
    else if (key->typed && key->name[0] >= '1' && key->name[0] <= '9')
        tabs_choose(browser, (size_t)(key->name[0] - '0'));
    else if (key_is(key, "Click") || text_starts(text_of(key->name), "Wheel"))
        mouse_handle(browser, key);
}
