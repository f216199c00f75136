/* The detectors that look at who had how much to do. */
#pragma once

#include "analysis/diagnosis.h"

/* Where threads take turns, one that waits costs nothing unless its CPU stands idle. */
void detect_idle_cpus(Diagnosis *diagnosis);
void detect_serial_section(Diagnosis *diagnosis);
/* Finds slow lanes, or else one with too little to do. A serial section does not count. */
void detect_imbalance(Diagnosis *diagnosis);
/* In burst mode, what the load does not explain of the time in MPI stays unexplained. */
void detect_summed_calls(Diagnosis *diagnosis);
