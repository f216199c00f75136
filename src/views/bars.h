/* Any table that has a column marked for it, as a bar chart. */
#pragma once

#include "table/table.h"
#include "views/picture.h"

void bars_of_table(Table *table, Picture *picture);
