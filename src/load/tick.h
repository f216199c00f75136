/* Keeps the tick fine enough for the file's digits and coarse enough for its largest time. */
#pragma once

#include "load/builder.h"

/* Brings a batch that has just got its turn, and all that is stored, to the same tick. */
void tick_agree(Batch *batch);
