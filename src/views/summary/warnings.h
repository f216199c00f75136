/* What the Overview says of the problems in the input. */
#pragma once

#include "views/report.h"

/* Those that may change a figure, which come first. */
void warnings_report(const Trace *trace, Window window, Report *report);
/* One line for all the others, which comes last. */
void warnings_report_harmless(const Trace *trace, Report *report);
