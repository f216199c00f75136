/* The three files of a Paraver trace, which differ only in their extensions. Any of them may be
 * compressed, and its extension may be in capitals. */
#pragma once

#include "base/text.h"

/* The one with that extension beside `path`, or NULL if there is none. */
const char *paraver_sibling(const char *path, const char *extension, Arena *arena);
/* The trace that a .pcf or .row file belongs to; NULL for any other path. */
const char *paraver_main_file(const char *path, Arena *arena);
