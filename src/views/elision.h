/* Reads the list of --elide. */
#pragma once

#include "views/scope.h"

/* The names that it lists in any spelling, of those that the trace has. The caller frees them. */
Ids elision_names(const Scope *scope);
