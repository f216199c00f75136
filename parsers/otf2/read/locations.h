/* Reads the events of all locations. Each thread takes one after another, so that it has one file
 * open and one buffer. */
#pragma once

#include "parsers/otf2/read/archive.h"

void locations_read(Archive *archive);
