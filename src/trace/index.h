/* Exact totals per name for any window of a track. With an index, the cost does not grow with the
 * window; without one, the window is scanned. */
#pragma once

#include "base/work.h"
#include "trace/selection.h"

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

/* Working space for one thread. NO_NAME stands for the time that no state covers. */
typedef struct {
    Ids names; /* all that may have a value below */
    uint8_t *listed;
    Time *self;
    Stat *stats;
    Time *covered;
    size_t room;
    char apart[64]; /* from the next thread's */
} Tally;

void tally_prepare(Tally *tally, size_t names);
void tally_clear(Tally *tally);
void tally_free(Tally *tally);

/* Adds to `self`. */
void tally_self(Tally *tally, const Track *track, Cut from, Cut to);
/* Fills `self` and `stats`, which must be clear. */
void tally_stats(Tally *tally, const Track *track, Window window);

/* The name with the most self time. Of equals, the first as text. */
Name tally_most(const Tally *tally, const Names *names);

/* One for each thread. */
Tally *tallies_new(size_t jobs, size_t names);
void tallies_free(Tally *tallies, size_t jobs);

/* How many rows index_build will count as done. */
uint64_t index_cost(const Track *track);
/* A stop leaves the track without an index. */
void index_build(Track *track, Tally *scratch, Work *work);
void index_free(Index *index);
