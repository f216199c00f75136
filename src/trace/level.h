/* The states at one depth of a nested track, as a flat track of their own. */
#pragma once

#include "base/work.h"
#include "trace/track.h"

/* It is made on first use, by one thread at a time. Returns NULL if that was stopped. */
Track *level_of_track(Track *track, size_t depth, Work *work);
