/* What a cut of a Paraver trace has before its records: the header, communicators and comments. */
#pragma once

#include "parsers/paraver/write/lines.h"

/* `alone` says that there will be no .pcf or .row beside it. */
void head_write(const Lines *lines, bool alone, Buffer *out);
/* The text of the trace's ".pcf" or ".row". Empty if it has none. */
Text head_original(const Trace *trace, const char *title);
