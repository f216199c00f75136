/* The POP efficiency metrics. */
#pragma once

#include "analysis/useful.h"

typedef struct {
    double parallel, balance, communication;
} Factors;

typedef struct {
    UsefulTracks useful;
    double length; /* of the window, less the mean time with tracing off */
    /* Useful time, for each of useful.tracks. Where ranks are traced for unequal times, it is
     * scaled to the length. */
    Time *times;
    Wide total;
    Time most;
    Factors all;
    double hidden_mpi; /* the share of the hosts' time in calls that the tracer only sums up */
    size_t untraced;   /* lanes that are left out, as tracing is off throughout */
    bool threaded;     /* some rank has several threads that compute */
    bool has_mpi;      /* ranks have threads or devices, and the share of MPI is known */
    Factors mpi, threads;
} Efficiency;

/* It must be freed even if this fails. */
USE_RESULT bool efficiency_of(Efficiency *efficiency, const Trace *trace,
                              const Selection *selection, Work *work, Error *error);
/* Of the hosts or the devices alone. The result owns nothing. */
Efficiency efficiency_side(const Efficiency *efficiency, bool devices);
void efficiency_free(Efficiency *efficiency);
