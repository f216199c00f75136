/* A log that was captured from a terminal has colour codes, and one that was pasted has no-break
 * spaces. Lines are read as if they had neither. */
#pragma once

#include "base/buffer.h"

#define NO_BREAK_SPACE "\xc2\xa0"

/* False for most text, and then its lines need no more looking at. */
bool plain_in_doubt(Text text);
/* The line itself if it is not in doubt; else a copy in `room`. */
Text plain_line(Text line, Buffer *room);
