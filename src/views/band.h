/* Where Enter leads from a band of the timeline. */
#pragma once

#include "views/picture.h"
#include "views/target.h"

/* A group of lanes opens into its ranks, and one lane into its stack or its counters at that time.
 * The target has no view if the band leads nowhere. */
Target band_target(const Band *band, const Scope *scope, Time time, Arena *arena);
