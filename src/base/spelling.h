/* The spellings for people of a text that holds symbols. Filters take any of them, as they take the
 * text itself. */
#pragma once

#include "base/buffer.h"
#include "base/pattern.h"

typedef enum {
    /*                   Fortran           C++ */
    SPELLING_WHOLE, /* particles::push   void mesh::fill<int>(std::vector<int, ...>&) */
    SPELLING_BRIEF, /* particles::push   mesh::fill<int>(...), if all is too long */
    SPELLING_SHOWN, /* push              the same */
    SPELLING_BARE,  /* push              mesh::fill<int> */
    SPELLING_APART, /* push              fill<int>(...), with more of its template list */
    SPELLINGS
} Spelling;

/* A quick look: if not, SPELLING_SHOWN is the text itself. */
bool spelling_may_differ(Text text);
/* Adds the text with its symbols spelled that way. Returns false if it has none. */
bool spelling_add(Buffer *buffer, Text text, Spelling spelling);

/* Whether `typed` is the text, or one of its spellings. */
bool spelling_is(Text text, Text typed);
/* The same for a pattern. */
bool spelling_matches(Text text, Pattern *pattern, size_t worker);
/* Calls `accept` with each spelling but the text's own, until it returns true. */
bool spelling_any(Text text, bool (*accept)(void *context, Text spelled), void *context);
