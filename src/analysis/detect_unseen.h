/* Looks for signs of waiting in MPI calls that the producer does not record. */
#pragma once

#include "analysis/diagnosis.h"

void detect_unseen_waiting(Diagnosis *diagnosis);
