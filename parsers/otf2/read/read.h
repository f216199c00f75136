/* Reads a whole OTF2 archive. */
#pragma once

#include "load/builder.h"

/* A failure is left in the builder. */
void archive_read(Builder *builder, const char *anchor);
