/* The detectors for the lost time that uneven load does not explain. */
#pragma once

#include "analysis/diagnosis.h"

/* Adds a finding for each kind of waiting. */
void detect_waiting(Diagnosis *diagnosis);
/* Puts what is lost neither to load nor to known waiting down to waiting that cannot be traced, to
 * transfers, or else to other states. */
void detect_overhead(Diagnosis *diagnosis);
