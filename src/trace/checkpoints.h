/* What the index of one track holds. index.c builds and reads it. */
#pragma once

#include "base/units.h"
#include "trace/names.h"

/* What the states of one name add up to. Lengths are clipped to the window. */
typedef struct {
    Name name;
    bool seen;
    uint64_t count;
    uint64_t timed; /* of `count`, those that have a duration */
    Wide sum;       /* of the durations */
    Time total;     /* the same, with a name nested in itself counted once */
    Time shortest, longest;
} Stat;

typedef struct {
    size_t row;
    size_t at; /* where its values begin; they end where the next one's begin */
} Mark;

typedef ARRAY(Mark) Marks;

typedef struct {
    Ids names; /* in order of first use, so a checkpoint has sums for some of the first */
    Marks checkpoints, chunks;
    ARRAY(Time) sums;
    ARRAY(Stat) stats;
} Index;

static inline void checkpoints_free(Index *index)
{
    if (!index)
        return;
    /* Arrays that lie in an index file have no room. */
    if (index->checkpoints.room || index->chunks.room) {
        free(index->names.at);
        free(index->checkpoints.at);
        free(index->chunks.at);
        free(index->sums.at);
        free(index->stats.at);
    }
    free(index);
}
