/* What a reader does on finding records of two runs, which must never be blended into one. */
#pragma once

#include "load/builder.h"

/* Fails the load. The format gives the evidence. */
PRINTF(4)
void runs_refuse(Builder *builder, const char *first, const char *second, const char *format, ...);
/* The same for places in two files. Within one file it is a problem, since the user cannot part
 * them by naming one. */
PRINTF(4) void runs_clash(Builder *builder, Place first, Place second, const char *format, ...);
