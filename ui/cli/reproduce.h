/* Spells the command line that prints what a pane shows. */
#pragma once

#include "ui/cli/options.h"

/* Appends the command that prints the view with this request. */
void reproduce_command(const Options *options, const View *view, const RequestText *request,
                       Buffer *command);
