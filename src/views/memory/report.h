/* What the summary says about the memory of a job's ranks. */
#pragma once

#include "views/report.h"

/* Adds findings and then figures, or nothing if the trace has no memory samples. */
USE_RESULT bool memory_report(Scope *scope, Report *report);
