/* One thing that the user can do in the browser. The table of them all is in actions.c. */
#pragma once

#include "ui/tui/screen.h"
#include "views/views.h"

typedef struct Browser Browser;

enum { HINT_PRIORITIES = 4 };

/* An entry in the bar at the bottom of the screen. */
typedef struct {
    const char *text; /* the keys, a blank, and what they do; NULL for no entry */
    int priority;     /* lower ones are shown first */
    unsigned needs;   /* narrows Action.needs, for the hint alone */
} ActionHint;

typedef struct {
    const char *section; /* set on the first of each */
    const char *name;    /* as a command */
    const char *keys;    /* their names, between blanks */
    const char *help;
    /* For the help on a small screen: keys, a tab and two or three words. It may speak for the next
     * actions too, and theirs is then "". Without one, the name is shown. */
    const char *brief;
    const char *(*refusal)(Browser *browser); /* see refusals.h; may be NULL */
    void (*run)(Browser *browser, int argument);
    int argument;
    ActionHint hint;
    unsigned needs; /* it works in the views that have any of these abilities; 0 is all */
    bool prompts;   /* the keys that follow it are text */
} Action;

bool action_applies(const Action *action, const View *view);
bool action_has_key(const Action *action, const Key *key);
/* The names of the views in which it works, between commas. */
const char *action_panes(const Action *action, Arena *arena);
/* The end of a sentence that says it is for other panes: which, if they are few. */
const char *action_elsewhere(const Action *action, Arena *arena);
