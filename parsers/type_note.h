/* The notes in which a converted trace says what its types and communicators are. They stand beside
 * those of meaning_note.h, in Chrome's JSON and in Paje. Paraver has those of communicators. */
#pragma once

#include "parsers/write/extract.h"

/* Whether a reader of Paje would take the trace's types or lanes for something else. */
bool type_note_is_needed(const Extract *extract);
/* Each adds whole lines. */
void type_note_write(const Extract *extract, Buffer *out);
void type_note_write_communicators(const Trace *trace, Buffer *out);

/* Gives the trace, whose types are all there, what its notes say. */
void type_note_apply(Trace *trace);
