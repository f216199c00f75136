/* The efficiency leaves out lanes that never compute, which would hide a worker without work. */
#pragma once

#include "analysis/diagnosis.h"

void detect_unused(Diagnosis *diagnosis);
