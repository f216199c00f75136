/* Reads and changes the browser's state, and keeps the steps for undo and for going back. */
#pragma once

#include "ui/tui/browser.h"

/* The selection in effect. What it leaves open is all that was kept in memory. */
Request state_selection(const Browser *browser);
/* The selection together with the view's own settings. */
Request state_request(Browser *browser, size_t view);
/* That of the pane in view. Unless a window is chosen, the timeline opens on the main part. */
const Period *state_time(const Browser *browser);
Window state_window(Browser *browser);
/* From the mark to the cursor. */
Period state_marked(const Browser *browser);
/* The window is moved, if need be, to lie inside the trace. */
void state_set_window(Browser *browser, Time from, Time to);
/* Call before a change that `u` can undo. */
void state_remember(Browser *browser);
void state_restore(Browser *browser, const BrowserState *state);
/* Goes to the last of `from`, saving the present on `onto` unless that is NULL. */
void state_step(Browser *browser, BrowserStates *from, BrowserStates *onto);
void state_show(Browser *browser, size_t view);
/* Moves the window if the cursor is outside it. */
void state_reveal_cursor(Browser *browser);
/* Goes there, so that Esc comes back. */
void state_follow(Browser *browser, const Target *target);
void state_shift_window(Browser *browser, Time distance);
