/* Names as people read them, with their symbols demangled. Any thread may ask. */
#pragma once

#include "trace/trace.h"

/* For a cell or a label. It has a terminator, and lasts as long as the trace. A Fortran procedure
 * has its module in front only if another module has one of that name. */
Text symbol_label(const Trace *trace, Name name);
/* For a sentence: the same, but a C++ function has no argument list. It has a terminator. */
Text symbol_shown(const Trace *trace, Name name, Arena *arena);
/* Whether it is a name, or a label that has been shown. */
bool symbol_is_known(const Trace *trace, Text typed);
/* Whether the trace has symbols that this build cannot demangle. */
bool symbol_lacks_demangler(const Trace *trace);
