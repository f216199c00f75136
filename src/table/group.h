/* One row for each value of some columns. */
#pragma once

#include "base/list.h"
#include "table/table.h"

/* `keys` are column names. The new table has them, `count`, and the sums of the
 * summed columns, with durations clipped to the window. Of the columns on request, it has those
 * that are prepared and can be added up. Returns NULL on failure. */
Table *group_table(Table *table, const TextList *keys, Window window, Error *error);
