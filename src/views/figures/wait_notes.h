/* The words for what the waits rest on, and for what they leave out. */
#pragma once

#include "analysis/waits.h"
#include "views/view.h"

typedef struct {
    const char *noun, *rest; /* "call", " with no message" */
    const char *why;         /* goes after "since" */
    const char *kinds;       /* of waits that may be missing for that, between blanks */
} UntracedWords;

const UntracedWords *wait_notes_words(Untraced reason);
/* Its `why`, unless this trace tells a more exact one. */
const char *wait_notes_why(const Trace *trace, Untraced reason);
/* `kind_column` is the table's column of kinds, if it has one, or else SIZE_MAX. A check of such a
 * table does not pass where waits may be missing. */
void wait_notes_add(Table *table, const Scope *scope, const Waits *waits, size_t kind_column);
