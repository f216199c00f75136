/* The Overview's small chart of RSS over time: the ranks that grow, and then all others. */
#pragma once

#include "analysis/footprint.h"
#include "views/report.h"

void memory_strips(const Footprints *footprints, const Scope *scope, Report *report);
