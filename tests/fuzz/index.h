/* What the fuzzer of index files does with one input. */
#pragma once

#include "base/text.h"

/* An index file is good only for one build, so the input is a list of changes to a fresh one.
 * Aborts if a changed file is used. Returns whether the file was accepted. */
bool exercise_index(Text input);
