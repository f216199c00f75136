/* Makes lanes of the threads that have records, with their processes and files above them. */
#pragma once

#include "parsers/chrome/gathered.h"

/* Sets Thread.lane. The threads must have their labels. */
void chrome_lanes_make(Reader *reader, const Gathered *gathered);
