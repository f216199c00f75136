/* Makes the types and the tracks of the piles. */
#pragma once

#include "parsers/chrome/gathered.h"

/* The lanes must have been made. It takes the piles' bundles. */
void chrome_tracks_make(Reader *reader, Gathered *gathered);
