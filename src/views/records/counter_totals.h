/* The counters view with --by: totals per counter, and per state, function, rank or lane. */
#pragma once

#include "views/view.h"

USE_RESULT bool counter_totals_table(Scope *scope, Table *table);
