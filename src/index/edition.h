/* Tells the builds of one source from all others. Any change to the code may change what a trace is
 * read as, or how it lies in memory, so none may use another's index file. */
#pragma once

#include <stdint.h>

extern const uint64_t EDITION;
