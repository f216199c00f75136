/* The selection's call tree, for the views that are made from it. */
#pragma once

#include "analysis/calls.h"
#include "views/view.h"

/* It notes in the table which stack that is. The caller frees the tree, even after a failure. */
USE_RESULT bool calls_find(Scope *scope, Table *table, bool by_site, CallTree *tree);
