/* The browser's main loop: load, and then read a key, act on it and draw. */
#pragma once

#include "ui/tui/browser.h"

/* Those for users. */
extern const BrowserThresholds BROWSE_THRESHOLDS;

/* Loads the session and runs the browser on the terminal. Returns the exit status. */
int browse_run(Session *session, BrowserThresholds thresholds);
