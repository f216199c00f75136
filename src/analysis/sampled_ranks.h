/* The calls of a few ranks, which stand for all in the search for the main loop. */
#pragma once

#include "trace/trace.h"

typedef struct {
    TrackList tracks; /* a function stack for each, or only its calls */
    TrackList made;   /* those that are not the trace's */
    Pool pool;
} SampledRanks;

/* The first and the last are always among them. MPI's tracks must have been made. After a stop the
 * tracks are incomplete. */
void sampled_ranks_find(SampledRanks *sample, const Trace *trace, Work *work);
void sampled_ranks_free(SampledRanks *sample);
