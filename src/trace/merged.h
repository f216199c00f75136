/* One stack of a lane's states of several types, where a producer records the frames of one thread
 * by category: those of Python, of operators and of a GPU's runtime, say. */
#pragma once

#include "trace/derivation.h"

/* For a type of ORIGIN_MERGED. Returns false if the states nest too deeply. */
bool merged_make(Derivation *derivation, TypeId type, Work *work);
