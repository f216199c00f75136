/* What the summary says about a fault-injection campaign. */
#pragma once

#include "views/report.h"

/* Adds findings and then figures, or nothing if the trace has no trials. */
USE_RESULT bool crashes_report(Scope *scope, Report *report);
