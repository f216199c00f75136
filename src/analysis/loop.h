/* The loop that a marker stands for on one rank: where in the calls its turns begin, and when. */
#pragma once

#include "analysis/markers.h"

typedef ARRAY(Time) Times;

typedef struct {
    Marker marker;  /* once in each turn */
    Ids starts;     /* the first step of each turn, and then the step after the last */
    Time covered;   /* less any long time in turns that are unlike */
    Time usual;     /* length of a turn */
    size_t unlike;  /* how many have mostly other calls */
    size_t regular; /* how many turns have as many steps as the one before */
} Loop;

static inline size_t loop_turns(const Loop *loop)
{
    return loop->starts.count - !!loop->starts.count;
}

/* Takes over the marker. Its occurrences in the set-up and the shutdown are dropped, and the loop
 * has no turns if what lies between the others is not alike. */
Loop loop_around(const CallSequence *sequence, Marker marker);
/* The same, with a turn for every occurrence. */
Loop loop_around_each(const CallSequence *sequence, Marker marker);
void loop_free(Loop *loop);

/* Whether the computing between two turns ends the first, rather than beginning the second. */
bool loop_ends_computing(const CallSequence *sequence, const Loop *loop);
/* In the turn and just before it. After the last turn, there is only the latter. */
Time loop_computing(const CallSequence *sequence, const Loop *loop, size_t turn);
/* One for each of `starts`. The caller frees them. */
Times loop_edges(const CallSequence *sequence, const Loop *loop);

/* The value that so many quarters of them lie below, or 0 if there are none. It reorders them. */
Time times_quartile(Times *times, size_t quarters);

static inline Time times_median(Times *times)
{
    return times_quartile(times, 2);
}
