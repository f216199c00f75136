/* The notes in which ranklet's own Chrome JSON says what its types and communicators are. They
 * stand beside those of meaning_note.h and cut_note.h, each in a metadata event of this name. */
#pragma once

#include "base/buffer.h"
#include "trace/trace.h"

#define NOTE_EVENT "ranklet_note"

/* Whether Activity can be worked out again from the recorded states, so that it is not written. */
bool notes_imply_activity(const Trace *trace);
/* Each adds whole lines. */
void notes_write_type(const Trace *trace, TypeId id, Buffer *out);
void notes_write_communicators(const Trace *trace, Buffer *out);

/* Gives the trace, whose types are all there, what its notes say. */
void notes_apply(Trace *trace);
