/* Why the run was slow, in a few sentences that lead to their evidence. */
#pragma once

#include "views/view.h"

/* Calls that were never left, which is quick to find. */
USE_RESULT bool findings_of_ending(Scope *scope, Report *report);
/* Where time was lost, largest loss first, and then the efficiency figures. */
USE_RESULT bool findings_of_time(Scope *scope, Report *report);
