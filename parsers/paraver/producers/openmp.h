/* The events with which Extrae's two OpenMP tracers record regions, barriers and locks. */
#pragma once

#include "trace/trace.h"

/* Gives the trace the thread events of those types that it uses. */
void openmp_describe(Trace *trace);
