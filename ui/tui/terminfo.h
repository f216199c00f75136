/* A description of a common terminal, for machines that have none for the user's. */
#pragma once

#include "base/buffer.h"

/* Appends a value for the TERMINFO variable that describes a terminal of that name. */
void terminfo_describe(Buffer *value, const char *name);
