/* A command for each view, as the help and the manual page show it. */
#pragma once

#include "views/view.h"

void examples_add(Buffer *out, const View *view);
