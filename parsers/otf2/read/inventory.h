/* The files in an archive's directory: which are read, and which are missing or left out. */
#pragma once

#include "parsers/otf2/read/archive.h"

/* Sets the path of a location's file with that extension. */
const char *inventory_path(const Archive *archive, const Location *location, const char *extension,
                           Buffer *path);
/* Adds the locations' files to the trace. Returns the bytes of their events. */
uint64_t inventory_begin(Archive *archive);
/* Tells the trace which locations it lacks, wholly or in part. Returns whether it has all. */
bool inventory_end(Archive *archive);
