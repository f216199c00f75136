/* What the help says of one view: its options and its columns. */
#pragma once

#include "ui/cli/options.h"

/* Whether the option means something to the view, other than for reading the input. */
bool view_help_takes(const View *view, const Option *option);
/* Their names between blanks, as the view has them when no option is given. */
void view_help_columns(Buffer *out, const View *view);
