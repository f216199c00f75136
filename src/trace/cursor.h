/* A place in a track that moves on in time. Unlike a search for each time, a whole pass costs no
 * more than the track's rows, however deeply they nest. */
#pragma once

#include "trace/innermost.h"

/* All zero is before the first row. */
typedef struct {
    TrackPoint point;
    bool placed;
} TrackCursor;

static inline TrackPoint track_cursor_move(TrackCursor *cursor, const Track *track, Time time)
{
    cursor->point = cursor->placed && time >= cursor->point.time
                        ? track_point_after(track, time, cursor->point)
                        : track_point(track, time, cursor->point.row);
    cursor->placed = true;
    return cursor->point;
}

static inline InnermostWalk track_cursor_walk(TrackCursor *cursor, const Track *track, Time from,
                                              Time to)
{
    TrackPoint point = track_cursor_move(cursor, track, from);
    return (InnermostWalk){track, to, point.row, point.top, from, from, NO_ROW};
}
