/* The lines by which a Paje file holds a whole Paraver trace or a cut of one, for
 * paraver/in_paje.h to read. Those that take no track do nothing unless the output has begun so. */
#pragma once

#include "parsers/paje/write/output.h"

void from_paraver_begin(PajeOutput *paje, const WriteRequest *request);
void from_paraver_end(PajeOutput *paje);

/* The comments that carry the header and the labels. */
void from_paraver_write_head(PajeOutput *paje);
/* Meets each event that enters, at the window's start, what is under way. */
void from_paraver_opening_values(PajeOutput *paje, ValueVisitor *visit);

void from_paraver_write_state(const PajeOutput *paje, Piece *piece, const Track *track,
                              const Step *step);
void from_paraver_write_events(const PajeOutput *paje, Piece *piece, const Track *track, size_t row,
                               Time time);
void from_paraver_write_seams(const PajeOutput *paje, Piece *piece, bool opening);
/* The extra fields that follow a link's size and tag. */
void from_paraver_add_message(const PajeOutput *paje, const Track *track, size_t row, Buffer *out);
