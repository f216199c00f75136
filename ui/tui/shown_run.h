/* The run that the panes show. A comparison has several, and BrowserState.run chooses one. */
#pragma once

#include "ui/tui/browser.h"

/* Works out what the browser keeps of the session's trace, such as the panes that have data. */
void shown_run_begin(Browser *browser);
/* Call when the state has been replaced. If it is of another run, the panes start afresh. */
void shown_run_follow(Browser *browser);
/* Goes to the same window, lane and time in another run. */
void shown_run_choose(Browser *browser, size_t run);
/* Such as "B: run.prv". */
void shown_run_describe(const Browser *browser, Buffer *text);
