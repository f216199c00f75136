/* All that the user can do in the browser. One table gives the keys, the help, the hints and the
 * commands. */
#pragma once

typedef struct Browser Browser;

enum { HINT_RANKS = 3 };

typedef struct {
    const char *section; /* set on the first of each */
    const char *name;    /* as a command */
    const char *keys;    /* their names, between blanks */
    const char *help;
    void (*run)(Browser *browser, int argument);
    int argument;
    const char *hint;  /* for the bar at the bottom, or NULL */
    int hint_rank;     /* lower ones are shown first */
    const char *panes; /* the views in which it works, between commas; NULL is all */
} Action;

/* Ends with a NULL name. */
extern const Action ACTIONS[];
