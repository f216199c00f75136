/* The instructions and cycles in a stretch of a lane's time. */
#pragma once

#include "analysis/counter_stretch.h"
#include "trace/derivation.h"

/* Both are 0 where the readings cannot tell, and so add nothing to a sum. */
typedef struct {
    uint64_t instructions, cycles;
} WorkDone;

typedef struct {
    const Trace *trace;
    TypeId counters[2];
} WorkCounters;

/* Makes the tracks of the two counters. Fails as unavailable if the trace has none such. There is
 * nothing to free. */
USE_RESULT bool work_done_prepare(WorkCounters *counters, const Trace *trace, Work *work,
                                  Error *error);

/* For one stretch, from any thread. */
WorkDone work_done_in(const WorkCounters *counters, LaneId lane, Time from, Time to, Work *work);

/* For many stretches of a lane, this is faster. Free the reader with counter_stretch_free. */
StretchReader work_done_reader(const WorkCounters *counters, LaneId lane);
WorkDone work_done_read(StretchReader *reader, Time from, Time to, Work *work);

/* A reader for one lane that needs no preparing, and spares the making of all others' tracks. No
 * other tracks may be made while it is open. */
typedef struct {
    StretchReader reader;
    Derivation *own; /* or NULL */
} LoneReader;

/* Returns false, with nothing to close, if the trace has no such counters. */
USE_RESULT bool work_done_open(LoneReader *lone, const Trace *trace, LaneId lane, Work *work);
void work_done_close(LoneReader *lone, const Work *work);
