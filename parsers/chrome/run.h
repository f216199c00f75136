/* Makes one run of the files that have been read: their ranks, and one clock for all. */
#pragma once

#include "parsers/chrome/reader.h"

/* Fails the load if the files are of two runs. Tells the builder the extent and what to keep. */
void run_settle(Reader *reader);
