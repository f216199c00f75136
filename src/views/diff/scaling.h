/* The runs of a comparison side by side, with the POP metrics of how they scale. */
#pragma once

#include "views/view.h"

/* A row for each run. */
USE_RESULT bool scaling_table(const Scope *scope, Table *table);
/* For any other table: what the first and the last run are, and how their efficiency differs. */
USE_RESULT bool scaling_notes(const Scope *scope, Table *table);
