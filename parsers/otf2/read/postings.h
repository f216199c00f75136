/* The requests of MPI that a location has posted and not yet completed, by their ids. */
#pragma once

#include "base/dict.h"
#include "base/units.h"

typedef enum { POSTED_NOTHING, POSTED_SEND, POSTED_RECEIVE, POSTED_COLLECTIVE } PostingKind;

typedef struct {
    uint64_t request;
    int64_t value; /* a send's row, a receive's time, or where a collective's exit lies */
    uint32_t line;
    PostingKind kind;
} Posting;

/* A hash table, at most half full. Unlike a Dict it forgets, so it stays small. */
typedef struct {
    Posting *slots;
    size_t count, mask;
} Postings;

/* Returns the one that had the id before, or one of POSTED_NOTHING. */
Posting postings_put(Postings *postings, Posting posting);
/* The same, and removes it. */
Posting postings_take(Postings *postings, uint64_t request);
void postings_free(Postings *postings);
