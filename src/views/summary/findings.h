/* Why the run was slow, in a few sentences that lead to their evidence. */
#pragma once

#include "views/view.h"

/* Where time was lost, largest loss first, and then the efficiency figures. */
USE_RESULT bool findings_report(Scope *scope, Report *report);
