/* The tables of commands, views, options and keys, written out for people and for shells. */
#pragma once

#include "views/view.h"

void manual_help(Buffer *out);
void manual_view_help(Buffer *out, const View *view);
/* `name` is in COMMANDS. */
void manual_command_help(Buffer *out, const char *name);
/* `what` is one of the choices of --generate. */
void manual_generate(Buffer *out, const char *what);
