/* The tables of commands, views, options and keys, written out for people and for shells. */
#pragma once

#include "base/buffer.h"

void manual_help(Buffer *out);
/* `what` is one of the choices of --generate. */
void manual_generate(Buffer *out, const char *what);
