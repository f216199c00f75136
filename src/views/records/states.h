/* The table of states, for a view that has chosen its tracks itself. */
#pragma once

#include "views/view.h"

/* A partition for each track, in their order, with the rows that overlap the window. */
USE_RESULT bool states_of_tracks(Scope *scope, const TrackList *tracks, Table *table);
