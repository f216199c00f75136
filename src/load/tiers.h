/* A lane's tracks while the trace is read. Keeping them in order of type would move them all for
 * each new one. So they stand in ordered tiers, one for each bit of their count, until the end. */
#pragma once

#include "trace/trace.h"

static inline Track *tiers_find(const Tracks *tracks, TypeId type)
{
    Track *found = NULL;
    for (uint32_t end = tracks->count; end && !found; end &= end - 1) {
        uint32_t start = end & (end - 1);
        found = tracks_find(&(Tracks){tracks->at + start, end - start, 0}, type);
    }
    return found;
}

void tiers_add(Tracks *tracks, Track *track);
/* Puts all in order, as tracks_find needs them. */
void tiers_join(Tracks *tracks);
