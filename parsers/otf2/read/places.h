/* Makes a lane of each location, below one for its process. */
#pragma once

#include "parsers/otf2/read/archive.h"

void places_make_lanes(Archive *archive);
