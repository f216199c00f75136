/* Outcomes for each value of some columns of the trials. */
#pragma once

#include "views/view.h"

/* Outcomes for each value of the trial columns that request.by names. */
USE_RESULT bool breakdown_table(const Scope *scope, Table *trials, Table *table);
