/* All that the user can do in the browser. This one table gives the keys, the help, the hints and
 * the commands. */
#pragma once

#include "ui/tui/action.h"

/* Ends with a NULL name. */
extern const Action ACTIONS[];
