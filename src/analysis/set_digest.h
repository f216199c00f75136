/* The readings of a lane's set of counters, added up in advance for each thousand rows or so. An
 * index holds them, so that curves and totals need read only the rows at the edges of their parts.
 */
#pragma once

#include "trace/trace.h"

/* The readings of one state, or of one part of the window, that have the same counters. */
typedef struct {
    Name state;
    uint64_t has; /* a bit for each place */
    uint64_t count;
    Wide time;
} Bundle;

/* What one counter has in a bundle. */
typedef struct {
    Wide sum;
    uint64_t impossible;
} BundleSum;

enum { DIGEST_ROWS = 1024 };

/* It begins where the one before ends, and no instant is split between two. Its bundles follow it,
 * each with a sum for every counter of set_digest_counters. */
typedef struct {
    _Alignas(Wide) size_t end_row;
    size_t bundles;
    Time from, to; /* of its readings */
    Time clock;    /* SetClock.time at its end */
} Digest;

/* A lane's digests, from one of them on. */
typedef struct {
    const Digest *at; /* NULL after the last */
    const char *end;
    size_t first_row, counters;
} Digests;

/* All counters that are read as a set. The caller frees the list. */
Ids set_digest_counters(const Trace *trace);
/* Those from the first that begins at or after the row. There are none unless they were kept. */
Digests set_digest_find(const Trace *trace, LaneId lane, size_t counters, size_t row);
void set_digest_next(Digests *digests);
/* Takes over the buffer. */
void set_digest_keep(const Trace *trace, LaneId lane, Buffer *digests);

static inline const Bundle *set_digest_bundle(const Digests *digests, size_t index)
{
    size_t size = sizeof(Bundle) + digests->counters * sizeof(BundleSum);
    return (const Bundle *)(const void *)((const char *)(digests->at + 1) + index * size);
}
