/* A tracer that writes its buffer out holds up its own thread, and all that wait for that one. */
#pragma once

#include "analysis/diagnosis.h"

void detect_flushes(Diagnosis *diagnosis);
