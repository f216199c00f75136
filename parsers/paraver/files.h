/* The three files of a Paraver trace, which differ only in their extensions. Any of them may be
 * compressed, and its extension may be in capitals. */
#pragma once

#include "trace/trace.h"

/* The one with that extension beside `path`, or NULL if there is none. */
const char *paraver_sibling(const char *path, const char *extension, Arena *arena);
/* Has the trace watch every name that such a file may have. */
void paraver_watch_siblings(Trace *trace, const char *path, const char *extension);
/* The trace that a .pcf or .row file belongs to; NULL for any other path. */
const char *paraver_main_file(const char *path, Arena *arena);
