/* The detectors that look at who had how much to do. */
#pragma once

#include "analysis/diagnosis.h"

/* The efficiency leaves out lanes that never compute, which would hide a worker without work. */
void detect_unused_lanes(Diagnosis *diagnosis);
void detect_serial_section(Diagnosis *diagnosis);
/* Finds slow lanes, or else one with too little to do. A serial section does not count. */
void detect_imbalance(Diagnosis *diagnosis);
