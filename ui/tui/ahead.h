/* While no key comes, the browser works out what the slowest panes will need. */
#pragma once

#include "ui/tui/browser.h"

/* As screen_key with no limit of time. Returns false, too, if the key has been typed ahead. */
bool ahead_await_key(Browser *browser, Key *key);
