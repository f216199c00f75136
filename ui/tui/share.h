/* Taking things out of the browser: files, rows and commands. */
#pragma once

#include "ui/tui/browser.h"

/* Returns false if the user has to be asked about a file that is in the way. */
bool share_export(Browser *browser, const char *path, bool replace);
void share_row(Browser *browser, int unused);
void share_command(Browser *browser, int unused);
/* The extensions that the pane can be written with, as a hint. */
const char *share_formats(Browser *browser, Arena *arena);
