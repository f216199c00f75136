/* Sends a key to its action. */
#pragma once

#include "ui/tui/browser.h"

void dispatch_key(Browser *browser, const Key *key);
