/* Finds the times of a window that is given by name, such as main or iteration:3. */
#pragma once

#include "ui/tui/browser.h"

/* It runs as a job, if the request's period lacks its times. A stop is a failure. */
USE_RESULT bool window_find(Browser *browser, Request *request, Error *error);
