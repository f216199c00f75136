/* Finds out why a run was slow, with one small detector for each cause. */
#pragma once

#include "analysis/diagnosis.h"

/* Adds the findings of all detectors. The diagnosis is of hosts or of devices, not of both.
 * They mean nothing after a stop. */
void detectors_run(Diagnosis *diagnosis);
