/* Goes through a window of a track as the intervals in which the innermost state stays the same. */
#pragma once

#include "trace/selection.h"

typedef struct {
    const Track *track;
    Time limit;
    size_t next, top;
    /* The current interval */
    Time from, to;
    size_t row; /* NO_ROW where no state covers it */
} InnermostWalk;

static inline InnermostWalk innermost_walk(const Track *track, Time from, Time to, size_t near)
{
    TrackPoint point = track_point(track, from, near);
    return (InnermostWalk){track, to, point.row, point.top, from, from, NO_ROW};
}

/* Moves to the next interval. They are never empty, and leave no gap. */
static inline bool innermost_next(InnermostWalk *walk)
{
    const Track *track = walk->track;
    for (walk->from = walk->to; walk->to == walk->from;) {
        if (walk->from >= walk->limit)
            return false;
        Time start = walk->next < track->rows.count ? state_start(track, walk->next) : INT64_MAX;
        Time end = walk->top == NO_ROW ? INT64_MAX : state_end(track, walk->top);
        walk->row = walk->top;
        walk->to = CLAMP(MIN(start, end), walk->from, walk->limit);
        if (end <= start && walk->top != NO_ROW)
            walk->top = track->depths > 1 ? state_parent(track, walk->top) : NO_ROW;
        else if (start != INT64_MAX)
            walk->top = walk->next++;
    }
    return true;
}

static inline Name innermost_name(const InnermostWalk *walk)
{
    return walk->row == NO_ROW ? NO_NAME : state_name(walk->track, walk->row);
}
