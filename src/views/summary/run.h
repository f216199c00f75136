/* The parts of the Overview that take a pass over a trace's states. */
#pragma once

#include "views/report.h"

USE_RESULT bool run_report(const Scope *scope, Report *report);
