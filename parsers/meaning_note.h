/* The comments in which a converted trace says what its format has no words for. They are the same
 * in Paraver and in Paje, and other tools pass over them. */
#pragma once

#include "base/buffer.h"
#include "trace/trace.h"

/* Writing. Each adds whole lines, and none if there is nothing to say. */

/* Who first wrote the trace, and what holds for all its clocks and calls. */
void meaning_note_write_trace(const Trace *trace, Buffer *out);
/* `subject` is how the file refers to a state, such as "state 4". */
void meaning_note_write_role(Role role, Text subject, Buffer *out);

typedef struct {
    LaneId id; /* when the file is read */
    bool has_rank, has_life;
    int32_t rank;
    Duty duty;
    Text from, to; /* its life, as the file spells its times */
    Text device;
} LaneMeaning;

void meaning_note_write_lane(const LaneMeaning *lane, Buffer *out);

/* Reading. The notes are among the trace's originals, as its comments. */

bool meaning_note_is(Text comment);
/* Whether some note is of a lane. */
bool meaning_note_has_lanes(const Trace *trace);
/* Empty if no note names one. */
Text meaning_note_producer(const Trace *trace);
/* NO_NAME if the trace has no such state. */
typedef Name SubjectFinder(void *reader, Text subject);
/* Gives states their roles and types their flags, before the trace is finished. */
void meaning_note_apply(Trace *trace, SubjectFinder *find, void *reader);
/* For the finished trace. */
void meaning_note_apply_to_lanes(Trace *trace);
