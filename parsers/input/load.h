/* From paths to a trace. */
#pragma once

#include "base/path.h"
#include "parsers/format.h"

/* The paths are files of one run, directories of them, or "-". Returns NULL on failure. */
Trace *load_trace(const Paths *paths, const LoadOptions *options, Work *work, Error *error);
