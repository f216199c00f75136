/* The part of the summary that says where the time went. */
#pragma once

#include "views/summary/overview.h"

USE_RESULT bool shares_report(const Overview *overview);
