/* What the summary says about calls that are still open when the trace ends. */
#pragma once

#include "views/report.h"

/* Adds one finding, or nothing if there are no such calls. */
USE_RESULT bool ending_report(Scope *scope, Report *report);
