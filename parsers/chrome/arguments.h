/* The `args` of the event that a harvest has just parsed. */
#pragma once

#include "parsers/chrome/harvest.h"

/* One for each argument. */
const Text *arguments_keys(Harvest *harvest);
/* The value of the argument at that index if it has that key; else `at` is NULL. */
Text arguments_at(Harvest *harvest, size_t index, const char *key);
JsonValue arguments_find(Harvest *harvest, const char *key);
/* Adds them as the extra fields of a record, but for the first `skipped`, which are at most three.
 */
void arguments_add_fields(Harvest *harvest, TypeKind kind, size_t skipped, Buffer *bytes);
/* Adds a step to a counter, unless the value is no finite number. */
bool arguments_add_step(Harvest *harvest, uint32_t thread, Text counter, JsonValue value);
