/* What a fuzzer does with one input. */
#pragma once

#include "base/text.h"

/* `target` is a format's name, "index" or "expression". The seed chooses the options, views and
 * writers. Aborts if something fails without saying why. Returns whether the input was accepted. */
bool exercise(const char *target, Text input, uint64_t seed);
