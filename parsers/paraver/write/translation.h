/* A trace of another format as Paraver. Each lane's main states become state records, flattened to
 * the innermost, and all else becomes events. */
#pragma once

#include "parsers/format.h"

void translation_write(const WriteRequest *request, Output *outputs);
