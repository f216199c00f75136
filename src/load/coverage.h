/* Works out which part of a run the input covers, so that figures are taken over that part only. */
#pragma once

#include "load/builder.h"

/* By container type, with the root's first: the state type in which such a lane records its work,
 * or NO_TYPE. The caller frees it. */
TypeId *coverage_work_types(const Trace *trace);
/* Applies what a cut says about its lanes, before their tracks are finished. */
void coverage_mark_lanes(Builder *builder);
/* Sets Trace.whole and Trace.kept, once all times are in final ticks of `scale` earlier ones. */
void coverage_finish(Builder *builder, int64_t scale);
