/* A counter's reading is its increase since the previous one. Where an end of a cut falls between
 * two readings, the cut gets the share of the increase that lies inside it, as a window does. */
#pragma once

#include "parsers/paraver/write/lines.h"

/* The interval between two counter readings that an end of the window falls in. */
typedef struct {
    Time since, time;
    size_t row; /* the first with the later reading, or NO_ROW if there is none */
} ReadingInterval;

ReadingInterval increases_find_interval(const Trace *trace, const Track *track, Time edge);
/* Gives the current event's value in the cut. Returns false if it does not belong there. */
bool increases_share(const ReadingInterval *interval, Window window, const Track *track, size_t row,
                     const Events *events, Wide *value);
/* Adds readings at the window's end, for the time since the last ones. */
void increases_close(const Lines *lines, const Track *track, Buffer *out);
