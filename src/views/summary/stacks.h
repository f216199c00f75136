/* The Overview of a run that hangs: where each group of ranks stands at the end. */
#pragma once

#include "views/summary/overview.h"

USE_RESULT bool stacks_report(const Overview *overview);
