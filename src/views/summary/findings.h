/* Why the run was slow, in a few sentences that lead to their evidence. */
#pragma once

#include "views/summary/overview.h"

/* Where time was lost, largest loss first. */
void findings_report(const Overview *overview);
