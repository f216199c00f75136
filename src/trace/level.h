/* The states at one depth of a nested track, as a flat track of their own. */
#pragma once

#include "trace/trace.h"

/* Puts it into the cache, with an index if the other tracks have one, unless the work is stopped.
 */
void level_make(const Trace *trace, const Track *track, size_t depth, Work *work);

/* NULL unless it has been made. A flat track is its own only level. */
static inline Track *level_find(const Trace *trace, Track *track, size_t depth)
{
    return track->depths == 1 ? track : cache_level(trace->cache, track, depth);
}
