/* Finds the misspelt value in a test of a column whose values are a fixed set. */
#pragma once

#include "base/pattern.h"
#include "query/cell.h"

/* Each accepts anything for a column that has no such set. The empty cell is always a value. */
USE_RESULT bool choices_have(const Column *column, Cell value, Error *error);
USE_RESULT bool choices_match(const Column *column, Pattern *pattern, Text source, Error *error);
