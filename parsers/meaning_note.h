/* The comments in which a converted trace says what its format has no words for. They are the same
 * in all formats, and other tools pass over them. */
#pragma once

#include "base/buffer.h"
#include "trace/trace.h"

#define NOTE_PREFIX "# ranklet: "

/* Writing. Each adds whole lines, and none if there is nothing to say. */

/* Who first wrote the trace, and what holds for all its clocks and calls. */
void meaning_note_write_trace(const Trace *trace, Buffer *out);
/* For a writer that does not keep the steps of threads. */
void meaning_note_write_no_steps(const Trace *trace, Buffer *out);
void meaning_note_write_cpus(const Trace *trace, Buffer *out);
/* The rules that find it need what only the original has. The file's times count from `origin`. */
void meaning_note_write_main_part(const Trace *trace, Window main, Time origin, Buffer *out);
/* For a format that always has room for them. */
void meaning_note_write_logical_times(const Trace *trace, Buffer *out);
/* `number` is that of the event's type in the file. */
void meaning_note_write_step(const ThreadEvent *event, int64_t number, Buffer *out);
/* Whether a name means more, or else, than the role that a reader would assume. */
bool meaning_note_is_needed(const Trace *trace, Name name, Role assumed);
/* `subject` is how the file refers to a state, such as "state 4". */
void meaning_note_write_role(const Trace *trace, Name name, Text subject, Buffer *out);
/* Ends a line with text of the trace. */
void meaning_note_add_line(Buffer *out, const char *start, Text rest);

typedef struct {
    LaneId id; /* when the file is read */
    bool has_rank, has_life, is_destroyed;
    int32_t rank;
    Duty duty;
    uint32_t application;
    Text from, to; /* its life, as the file spells its times */
    Text device;
} LaneMeaning;

void meaning_note_write_lane(const LaneMeaning *lane, Buffer *out);

/* Reading. The notes are among the trace's originals, as its comments. */

bool meaning_note_is(Text comment);
/* What follows `start` in the note, if the original is such a one. */
bool meaning_note_take(const Fact *original, const char *start, Text *rest);
/* Whether some note is of a lane. */
bool meaning_note_has_lanes(const Trace *trace);
bool meaning_note_has_logical_times(const Trace *trace);
/* A lead says by how much a logical time comes before the physical one. Its negative, which is what
 * a message keeps, is given in ticks of so many decimals. Returns false if it is no such number. */
bool meaning_note_read_lead(Text lead, int decimals, int64_t *shift);
/* Empty if no note names one. */
Text meaning_note_producer(const Trace *trace);
/* NO_NAME if the trace has no such state. */
typedef Name SubjectFinder(void *reader, Text subject);
/* Gives states their roles, types their flags and events their steps, before the trace is finished.
 */
void meaning_note_apply(Trace *trace, SubjectFinder *find, void *reader);
/* For the finished trace. */
void meaning_note_apply_to_lanes(Trace *trace);
