#include "ui/tui/handlers.h"

#define OPTION(member) (int)offsetof(Request, member)
#define TREES "stack,calls"
#define SORTED \
    "states,events,stack,profile,messages,waits,calls,counters,path,trials,crashes,memory,diff"

const Action ACTIONS[] = {
    {"Moving", "down", "j Down", "the next row or lane", move_down, STEP},
    {NULL, "up", "k Up", "the previous row or lane", move_down, -STEP},
    {NULL, "right", "l Right", "later in time, or scroll a table sideways", move_right, STEP},
    {NULL, "left", "h Left", "earlier in time, or scroll back", move_right, -STEP},
    {NULL, "page-down", "PgDn Ctrl-F", "a page down", move_down, PAGE},
    {NULL, "page-up", "PgUp Ctrl-B", "a page up", move_down, -PAGE},
    {NULL, "half-down", "Ctrl-D", "half a page down", move_down, HALF_PAGE},
    {NULL, "half-up", "Ctrl-U", "half a page up", move_down, -HALF_PAGE},
    {NULL, "first", "g Home", "the first row", move_down, -END},
    {NULL, "last", "G End", "the last row", move_down, END},
    {NULL, "go-to-time", "@", "go to a time", ask, ASK_TIME},
    {NULL, "open", "Enter", "go to what the row or cell stands for", open_row, 0, "Enter open", 0},
    {NULL, "back", "Esc", "come back", go_back, false},
    {NULL, "details", "i", "every field of the row", show_details, 0, "i details", 2,
     SORTED ",where,problems"},

    {"Panes", "command", ":", "choose a pane, an action or an option by name; 1 to 9 choose a tab",
     ask, ASK_COMMAND, ": panes", 1},
    {NULL, "next-pane", "Tab", "the pane under the timeline, or the next tab", next_pane, 1},
    {NULL, "previous-pane", "Shift-Tab", "the previous pane", next_pane, -1},
    {NULL, "picture", "p", "switch between the table and its picture", toggle_option,
     OPTION(picture), "p picture/table", 1,
     "profile,waits,calls,counters,histogram,matrix,efficiency,crashes,memory,diff"},

    {"Selecting", "ranks", "r", "choose ranks, or lanes by a pattern", ask, ASK_RANKS, "r ranks",
     0},
    {NULL, "next-rank", "]", "only the next rank", next_rank, 1},
    {NULL, "previous-rank", "[", "only the previous rank", next_rank, -1},
    {NULL, "choose-type", "t", "choose the type of state, event, counter or message", ask, ASK_TYPE,
     "t type", 1},
    {NULL, "filter", "f", "filter by a pattern or an expression", ask, ASK_FILTER, "f filter", 0},
    {NULL, "suspend", "F", "set ranks and filters aside, or bring them back", suspend, 0},
    {NULL, "reset", "R", "clear the selection and this pane's settings", clear_filters, 0},
    {NULL, "search", "/", "search", ask, ASK_SEARCH, "/ search", 1},
    {NULL, "next-match", "n", "the next match", search_again, 1},
    {NULL, "previous-match", "N", "the previous match", search_again, -1},
    {NULL, "undo", "u", "undo a zoom, filter or sort", undo, -1, "u undo", 2},
    {NULL, "redo", "U", "redo it", undo, 1},

    {"Time", "zoom-in", "+ w =", "zoom in at the cursor", zoom, 1},
    {NULL, "zoom-out", "- s", "zoom out", zoom, -1},
    {NULL, "pan-left", "a", "move the window to earlier", pan, -1},
    {NULL, "pan-right", "d", "move the window to later", pan, 1},
    {NULL, "fit", "z", "fit the window to what is under the cursor, or to the marked range", fit,
     0},
    {NULL, "whole", "0", "the whole trace", whole_trace, 0},
    {NULL, "window", "T", "type a window", ask, ASK_WINDOW},

    {"Timeline", "mark", "m", "mark one end of a range, and see its totals", mark_range, 0,
     "+- zoom", 0, "timeline"},
    {NULL, "next-state", ".", "the next state on the lane", next_state, 1, ",. states", 1,
     "timeline"},
    {NULL, "previous-state", ",", "the previous state", next_state, -1, "z fit", 1, "timeline"},
    {NULL, "other-end", "o", "the other end of the message", other_end, 0, "o other end", 2,
     "timeline,messages"},
    {NULL, "second-pane", "S",
     "what is shown below: stack, messages, events, where, profile or nothing", cycle_second, 0,
     "S below", 2, "timeline"},
    {NULL, "event-marks", "e", "mark events", toggle_shown, false, NULL, 0, "timeline"},
    {NULL, "path-marks", "P", "mark the critical path", toggle_shown, true, "P path", 2,
     "timeline"},
    {NULL, "colour", "C", "colour by duration or by a counter", ask, ASK_COLOUR, NULL, 0,
     "timeline"},

    {"Tables", "sort-next", ">", "sort by the next column", next_sort, 1, "<> sort", 1,
     SORTED ",where,histogram,matrix,problems,lanes,types,efficiency,communicators"},
    {NULL, "sort-previous", "<", "sort by the previous column", next_sort, -1},
    {NULL, "invert", "I", "invert the order", invert_sort, 0},
    {NULL, "group", "b", "the next way to group rows or lanes", next_key, 0, "b group", 1,
     "timeline,states,events,profile,messages,waits,counters,histogram,matrix,path,crashes,trials,"
     "memory"},
    {NULL, "choose-columns", "c", "choose the columns", ask, ASK_COLUMNS},
    {NULL, "linear-bins", "L", "histogram: linear or logarithmic bins", toggle_option,
     OPTION(linear), "L linear/log", 1, "histogram"},
    {NULL, "at-cursor", "C", "where: at the cursor or at the end", at_cursor, 0, "C at cursor/end",
     1, "where"},

    {"Trees", "toggle-fold", "Space",
     "fold or unfold a call, a container or a lane's nested states", fold, 0, "Space fold", 1,
     TREES ",timeline"},
    {NULL, "fold-to-depth", "Z", "fold all below a depth", ask, ASK_DEPTH, "Z depth", 2, TREES},
    {NULL, "parent", "P", "the caller", relative, RELATIVE_PARENT, "P parent", 2, TREES},
    {NULL, "next-sibling", "J", "the next call at this depth", relative, RELATIVE_NEXT, NULL, 0,
     TREES},
    {NULL, "previous-sibling", "K", "the previous call at this depth", relative, RELATIVE_PREVIOUS,
     NULL, 0, TREES},
    {NULL, "longest-child", "L", "the longest call inside", relative, RELATIVE_LONGEST_CHILD,
     "L longest", 2, TREES},
    {NULL, "hide", "H", "hide all calls of this name", hide_name, 0, "H hide", 2, TREES},
    {NULL, "collapse-runs", "C", "stack: one row for a run of identical calls", toggle_option,
     OPTION(collapse), "C collapse", 2, "stack"},
    {NULL, "turn-over", "B", "calls: top-down or bottom-up", toggle_option, OPTION(bottom_up),
     "B bottom-up", 1, "calls"},

    {"Other", "export", "x", "write this view to a file; .prv and .paje cut the selection out", ask,
     ASK_EXPORT, "x export", 0},
    {NULL, "copy-row", "y", "send the row to the clipboard", copy_row, 0},
    {NULL, "copy-command", "Y", "show and send the command that prints this view", copy_command, 0},
    {NULL, "mouse", "M", "turn the mouse on or off", toggle_mouse, 0},
    {NULL, "redraw", "Ctrl-L", "draw the screen anew", redraw, 0},
    {NULL, "help", "? F1", "these keys", show_help, 0},
    {NULL, "close", "q", "come back, or quit from the top", go_back, true},
    {NULL, "quit", "Q", "quit", quit, 0},
    {NULL},
};

bool action_applies(const Browser *browser, const Action *action)
{
    return !action->panes || list_has(action->panes, text_of(VIEWS[browser->state.view]->name));
}

static bool has_key(const Action *action, const Key *key)
{
    for (Text keys = text_of(action->keys); keys.size;)
        if (text_is(text_word(&keys), key_is(key, " ") ? "Space" : key->name))
            return true;
    return false;
}

bool action_may_ask(const Key *key)
{
    for (const Action *action = ACTIONS; action->name; action++)
        if (action->run == ask && has_key(action, key))
            return true;
    return key->typed && key->name[0] == '0' + TAB_COUNT;
}

/* Over a panel, moving scrolls it and the rest closes it. */
static void panel_action(Browser *browser, const Action *action)
{
    int how = action && action->run == move_down ? action->argument
              : action && action->run == fold    ? PAGE
                                                 : 0;
    uint64_t distance = abs(how) == STEP ? 1
                        : abs(how) == END
                            ? browser->panel.lines.count
                            : browser->look.height / (abs(how) == PAGE ? 1 : 2) * 3 / 4;
    browser->panel_top = how > 0   ? browser->panel_top + distance
                         : how < 0 ? browser->panel_top - MIN(browser->panel_top, distance)
                                   : 0;
    if (!how)
        report_free(&browser->panel);
    browser->quit = action && action->run == quit;
}

void action_key(Browser *browser, const Key *key)
{
    const Action *found = NULL;
    for (const Action *action = ACTIONS; action->name; action++)
        if (has_key(action, key) && (!found || !action_applies(browser, found)))
            found = action;
    if (browser->panel.lines.count)
        panel_action(browser, found);
    else if (found && (action_applies(browser, found) || found->run == show_details))
        found->run(browser, found->argument);
    else if (found)
        say(browser, "%s is for other panes: %s.", key_is(key, " ") ? "Space" : key->name,
            found->panes);
    else if (key->typed && key->name[0] >= '1' && key->name[0] <= '9')
        choose_tab(browser, key->name[0] - '1');
    else if (key_is(key, "Click") || text_starts(text_of(key->name), "Wheel"))
        move_mouse(browser, key);
}
