/* The call tree turned over: from where the time is spent up to the callers. */
#pragma once

#include "analysis/calls.h"

/* Replaces the tree. Nodes deeper than `deepest` are not made, and their time stays with the last
 * that is. Fails, leaving the tree as it was, if the new one would be too large. */
USE_RESULT bool callers_of(const Trace *trace, CallTree *tree, uint64_t deepest, Work *work,
                           Error *error);
