/* The POP efficiency metrics. */
#pragma once

#include "analysis/useful.h"

typedef struct {
    double parallel, balance, communication;
} Factors;

typedef struct {
    UsefulTracks useful;
    Time *times; /* useful time, for each of useful.tracks */
    Wide total;
    Time most;
    Factors all;
    bool threaded; /* some rank has several threads that compute */
    bool hybrid;   /* and the following split is known */
    Factors mpi, threads;
} Efficiency;

/* It must be freed even if this fails. */
USE_RESULT bool efficiency_of(Efficiency *efficiency, const Trace *trace,
                              const Selection *selection, Work *work, Error *error);
void efficiency_free(Efficiency *efficiency);
