/* Part of a Paraver trace as Paraver. The header keeps all threads, so ranks keep their numbers. */
#pragma once

#include "parsers/paraver/write/seams.h"

typedef struct {
    Lines lines;
    uint64_t *states; /* by name */
    Text *types;      /* ":number" */
    Seams *seams;     /* by lane */
    uint8_t *lives;
} Cutter;

void cut_write(const WriteRequest *request, Output *outputs);

/* The parts of that, for a writer of another format that is to hold the same records. */

Cutter cutter_new(const WriteRequest *request);
void cutter_free(Cutter *cutter);
/* Adds the line for a row of events, unless the cut has none of them. */
void cutter_add_events(const Cutter *cutter, const Track *track, size_t row, Time time,
                       Buffer *out);

/* Where a state that is entered ends, even if a later one overlaps it. */
static inline Time cut_state_end(const Piece *piece, const Track *track, const Step *step)
{
    size_t row = step->state.row;
    return RARELY(state_flags(track, row) & FLAG_CUT)
               ? MIN(state_start(track, row) + state_recorded_span(track, row),
                     piece->extract->window.to)
               : step->state.end;
}
