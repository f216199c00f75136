/* The timeline view, whose way of drawing counters serves the counters view too. */
#pragma once

#include "views/view.h"

/* A picture of nothing but counter tracks. */
void timeline_draw_curves(Scope *scope, const TrackList *tracks, Picture *picture);

extern const View TIMELINE_VIEW;
