/* Finds out why a run was slow, with one small detector for each cause. */
#pragma once

#include "analysis/diagnosis/evidence.h"

/* Adds the findings of all detectors. They mean nothing after a stop. */
void detectors_run(Evidence *evidence);
