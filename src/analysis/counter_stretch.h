/* What counters come to in a stretch of a lane's time, such as a burst. */
#pragma once

#include "analysis/operands.h"
#include "query/cell.h"

/* Reads some counters on one lane, and only where all have readings. One thread uses it, and it is
 * fastest if the stretches come in order of time. */
typedef struct {
    const Trace *trace;
    Operands operands;
    struct StretchSum *sums;
} StretchReader;

/* The counters must have their tracks. */
StretchReader counter_stretch_reader(const Trace *trace, LaneId lane, const Ids *counters);
void counter_stretch_free(StretchReader *reader);

/* Sets a value for each counter: its increase, or else its mean over time. Returns the time that
 * they are for. That is 0, and the values are unset, where a counter was not read, was misread, or
 * was read so far outside the stretch that its share would be a guess. */
Time counter_stretch_read(StretchReader *reader, Time from, Time to, Cell *values, Work *work);
/* Whether values for so much time may stand for the whole stretch. */
bool counter_stretch_is_covered(Time covered, Time from, Time to);
/* Whether the state may be computing, so that its counters mean something. */
bool counter_stretch_applies(const Trace *trace, const Track *track, size_t row);
