/* Tracks of states and counters that are made from events or samples when they are first needed.
 * They go into the trace's cache. */
#pragma once

#include "trace/trace.h"

/* The type that reads the events of `source` as states or as a counter. It is added if need be. */
TypeId derive_type(const Trace *trace, TypeId source, TypeKind kind);
/* The type itself if it is one of states, else the one that reads its events as states. */
TypeId derive_states(const Trace *trace, TypeId type);
/* Makes the tracks of these types, unless they are made already. A stop is a failure, and leaves
 * each type whole or not made at all. */
USE_RESULT bool derive_tracks(const Trace *trace, const TypeId *types, size_t count, Work *work,
                              Error *error);
/* The states that the type would have on a few lanes, in tracks that are not the cache's. The
 * caller frees each of them, and the list. There are none if they nest too deeply, and they are
 * incomplete after a stop. */
TrackList derive_apart(const Trace *trace, TypeId type, const Ids *lanes, Pool *pool, Work *work);
