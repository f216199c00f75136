/* The comments in which a cut says what it covers. They are the same in Paraver and in Paje, and
 * other tools pass over them. */
#pragma once

#include "parsers/write/extract.h"

/* Whether the comment is one of these. It needs the turn. */
bool cut_note_read(Builder *builder, Text comment);

typedef struct {
    Text from, to; /* the window, as the file spells its times */
    const LaneId
        *read_as;      /* by lane: its id when the file is read, or NO_LANE if it is not there */
    size_t lanes;      /* in the file */
    bool starts_late;  /* after the time at which its format starts, so even a whole trace needs the
                          window */
    bool ends_quietly; /* see Coverage */
} CutSpelling;

/* Writes nothing if the extract is the whole of a whole trace. */
void cut_note_write(const Extract *extract, const CutSpelling *spelling, Buffer *out);
