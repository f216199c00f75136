/* Exact totals per name for any window of a track. With an index, the cost does not grow with the
 * window; without one, the window is scanned. */
#pragma once

#include "trace/trace.h"

/* Working space for one thread. NO_NAME stands for the time that no state covers. */
typedef struct {
    const Trace *trace;
    Ids names; /* all that may have a value below */
    uint8_t *listed;
    Time *self;
    Stat *stats;
    Time *covered;
    size_t room;
    char apart[THREADS_APART]; /* from the next thread's */
} Tally;

void tally_prepare(Tally *tally, const Trace *trace);
void tally_clear(Tally *tally);
void tally_free(Tally *tally);

/* Adds to `self`. */
void tally_self(Tally *tally, const Track *track, TrackPoint from, TrackPoint to);
/* Fills `self` and `stats`, which must be clear. */
void tally_stats(Tally *tally, const Track *track, Window window);

/* The name with the most self time. Of equals, the first as text. */
Name tally_most(const Tally *tally);

/* One for each thread. */
Tally *tallies_new(const Trace *trace, size_t jobs);
void tallies_free(Tally *tallies, size_t jobs);

/* Gives each of these tracks of states an index in the cache, unless it is short or has one. After
 * a stop, some have none. */
void index_tracks(const Trace *trace, const TrackList *tracks, Work *work);
/* The same for all tracks of states, and from now on for those that are derived. */
void index_all_tracks(const Trace *trace, Work *work);
