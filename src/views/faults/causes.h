/* The Overview's lists of what went wrong in a campaign, how soon, and where. */
#pragma once

#include "analysis/latency.h"
#include "views/report.h"

void causes_exceptions(const Trace *trace, const Exceptions *exceptions, Report *report);
void causes_latencies(const Trace *trace, const Exceptions *exceptions, Report *report);
/* The instructions, opcodes and kernels in which faults do most harm. */
void causes_sites(const Trace *trace, const Mask *mask, Report *report);
