/* The members of a file's outer object, other than its events. */
#pragma once

#include "parsers/chrome/reader.h"

/* Whether header_read wants that member. */
bool header_is_known(Text key);
/* Needs ACCESS_ORDER. */
void header_read(Reader *reader, TraceFile *file, Text key, JsonValue value);
