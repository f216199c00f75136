/* Things that recur in a rank's calls, each of which may happen once in a turn of some loop. */
#pragma once

#include "analysis/call_sequence.h"

/* Less is no loop. */
enum { LEAST_TURNS = 3 };

/* Without call sites, a name may occur several times in a turn. What comes before it tells those
 * apart. The plainest come first. */
typedef enum {
    MARKER_ALONE,
    MARKER_AFTER_COMPUTING,
    MARKER_AFTER_ONE,
    MARKER_AFTER_TWO,
    MARKER_KINDS
} MarkerKind;

/* How many steps before it tell what it is. */
static inline size_t marker_context(MarkerKind kind)
{
    return kind == MARKER_AFTER_TWO ? 2 : kind != MARKER_ALONE;
}

typedef struct {
    MarkerKind kind;
    Ids steps; /* at which it occurs, rising */
} Marker;

typedef ARRAY(Marker) Markers;

/* One for each number of times that something recurs over at least so long, but only a few dozen.
 * The caller frees the list and the steps of each. */
Markers markers_find(const CallSequence *sequence, Time least_span, Work *work);
/* Such as "MPI_Allreduce at cg.c:52". */
void marker_describe(const Marker *marker, const CallSequence *sequence, Buffer *text);
