/* The part of the summary that says where the time went. */
#pragma once

#include "views/report.h"

USE_RESULT bool shares_report(const Scope *scope, Report *report);
