/* What the actions do. actions.c binds them to keys. */
#pragma once

#include "ui/tui/browser.h"

typedef void Handler(Browser *browser, int argument);

/* moves.c */
enum { STEP = 1, HALF_PAGE, PAGE, END };
Handler move_down, move_right, open_row, show_details, search_again, next_pane, choose_tab, go_back,
    quit;
void move_mouse(Browser *browser, const Key *key);
/* After the row has changed: puts the shared cursor on it. */
void move_cursor_to_row(Browser *browser);
void search_from(Browser *browser, bool backwards, Error *error);

/* timeline.c */
Handler zoom, pan, fit, whole_trace, mark_range, next_state, other_end, cycle_second, toggle_shown,
    at_cursor;
void timeline_step(Browser *browser, int columns);
void timeline_fold(Browser *browser);

/* arrange.c */
Handler next_rank, suspend, clear_filters, undo, next_sort, invert_sort, next_key, toggle_option,
    fold, relative, hide_name, toggle_mouse, redraw;
/* After the order has changed. */
void start_at_top(Browser *browser);

/* share.c */
Handler copy_row, copy_command, show_help;
/* Returns false if the user has to be asked about a file that is in the way. */
bool export_to(Browser *browser, const char *path, bool replace);

/* questions.c */
enum {
    ASK_RANKS,
    ASK_FILTER,
    ASK_SEARCH,
    ASK_TYPE,
    ASK_COMMAND,
    ASK_PANE,
    ASK_EXPORT,
    ASK_REPLACE,
    ASK_COLUMNS,
    ASK_TIME,
    ASK_WINDOW,
    ASK_DEPTH,
    ASK_COLOUR
};
Handler ask;
