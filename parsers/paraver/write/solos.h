/* Counters that are not read with the set: those with intervals of their own, and running totals.
 * Like the others, they give a cut the share of each increase that lies inside it. */
#pragma once

#include "parsers/paraver/write/lines.h"

/* What stands for the first reading of a counter in the cut. */
typedef struct {
    TypeId type;
    size_t row;
    Wide value;
} FirstReading;

typedef ARRAY(FirstReading) FirstReadings;

/* Their counter types, which must have tracks for solos_find. The caller frees the list. */
Ids solos_types(const Trace *trace);
/* Adds the lane's readings at the two ends of the window. The caller frees the result. */
FirstReadings solos_find(const Lines *lines, const Track *events, Buffer *opening, Buffer *closing);
