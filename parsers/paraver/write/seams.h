/* Finds what a lane's events have left under way at the two ends of a cut. */
#pragma once

#include "parsers/paraver/write/increases.h"
#include "parsers/paraver/write/solos.h"

/* The event lines that enter, at the window's start, what is under way on a lane, and those that
 * leave it at the window's end. */
typedef struct {
    Buffer opening, closing;
    ReadingInterval first; /* at the window's start */
    FirstReadings solos;
} Seams;

/* How long the values of each type last, for seams_find. The caller frees it. */
uint8_t *seams_lives(const Extract *extract);
void seams_find(const Lines *lines, const uint8_t *lives, LaneId lane, Seams *seams);
