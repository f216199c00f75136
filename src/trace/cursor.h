/* A place in a track that moves on in time. Unlike cuts made one by one, a whole pass costs no more
 * than the track's rows, however deeply they nest. */
#pragma once

#include "trace/innermost.h"

/* All zero is before the first row. */
typedef struct {
    Cut cut;
    bool placed;
} TrackCursor;

static inline Cut track_cursor_move(TrackCursor *cursor, const Track *track, Time time)
{
    cursor->cut = cursor->placed && time >= cursor->cut.time
                      ? track_cut_after(track, time, cursor->cut)
                      : track_cut(track, time, cursor->cut.row);
    cursor->placed = true;
    return cursor->cut;
}

static inline InnermostWalk track_cursor_walk(TrackCursor *cursor, const Track *track, Time from,
                                              Time to)
{
    Cut cut = track_cursor_move(cursor, track, from);
    return (InnermostWalk){track, to, cut.row, cut.top, from, from, NO_ROW};
}
