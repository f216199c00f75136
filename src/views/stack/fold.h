/* Folding the stack view, and moving about in its tree. Nothing here flattens the tree: a hidden
 * call is stepped over, whatever it holds. */
#pragma once

#include "views/view.h"

/* Hides rows as --elide, --depth, --fold, --unfold and --collapse say. */
USE_RESULT bool fold_stack(Scope *scope, Table *table);
/* Takes --elide as a flag for each name; NULL if it is not given. */
uint8_t *fold_elided(const Scope *scope);

extern const Outline STACK_OUTLINE;
