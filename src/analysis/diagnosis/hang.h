/* A trace that ends inside calls, and the ranks that the others wait for. */
#pragma once

#include "analysis/diagnosis/finding.h"

/* Adds a FINDING_HANG if there is one; its evidence begins with the first call that never ends. A
 * failure is only a stop, or a stack that is too deep. */
USE_RESULT bool hang_find(const Trace *trace, const Selection *selection, Findings *findings,
                          Work *work, Error *error);
