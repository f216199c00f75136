/* Rates as bars with their intervals, and latencies as histograms and cumulative curves. */
#pragma once

#include "views/view.h"

/* Bars for a table whose column `count` follows its keys and is followed by a rate. */
void charts_draw_rates(Table *table, Picture *picture);
/* For the exceptions that the table has. Returns false if none of them has a latency. */
bool charts_draw_latencies(const Table *trials, Table *table, bool histograms, Picture *picture);
