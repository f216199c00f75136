#include "trace/track.h"

Track *track_new(Pool *pool, LaneId lane, TypeId type, int columns, int timed)
{
    Track *track = NEW_RAW(Track, 1);
    *track = (Track){.rows = series_new(pool, columns, timed),
                     .lane = lane,
                     .type = type,
                     .depths = 1,
                     .last_open = NO_ROW};
    return track;
}

void track_free_notes(Track *track)
{
    if (track->notes)
        series_free(track->notes);
    free(track->notes);
    track->notes = NULL;
}

void track_free(Track *track)
{
    if (!track)
        return;
    series_free(&track->rows);
    track_free_notes(track);
    free(track);
}

Time state_recorded_span(const Track *track, size_t row)
{
    Time span = series_get(&track->rows, row, STATE_SPAN);
    if (state_flags(track, row) & FLAG_CUT)
        span += series_get(&track->rows, row, STATE_EXIT) * track->rows.scale;
    return span;
}

static size_t apparent_parent(const Track *track, size_t row)
{
    size_t up = (size_t)series_get(&track->rows, row, STATE_UP);
    return up ? row - up : NO_ROW;
}

size_t state_or_parent(const Track *track, size_t row)
{
    return row != NO_ROW && state_status(track, row) == STATUS_UNCLOSED
               ? apparent_parent(track, row)
               : row;
}

size_t state_parent(const Track *track, size_t row)
{
    return state_or_parent(track, apparent_parent(track, row));
}

/* Of the row and those around it, the innermost that ends after the time. */
static size_t still_running(const Track *track, size_t row, Time time)
{
    while (row != NO_ROW && state_end(track, row) <= time)
        row = apparent_parent(track, row);
    return row;
}

static size_t row_before(size_t row)
{
    return row ? row - 1 : NO_ROW;
}

TrackPoint track_point(const Track *track, Time time, size_t near)
{
    size_t row = series_find_near(&track->rows, time, near);
    return (TrackPoint){time, row, still_running(track, row_before(row), time)};
}

TrackPoint track_point_after(const Track *track, Time time, TrackPoint earlier)
{
    size_t row = series_find_near(&track->rows, time, earlier.row);
    return (TrackPoint){
        time, row, still_running(track, row == earlier.row ? earlier.top : row_before(row), time)};
}

size_t track_at(const Track *track, Time time)
{
    return track_at_near(track, time, &(size_t){NO_ROW});
}

size_t track_at_near(const Track *track, Time time, size_t *near)
{
    *near = series_find_near(&track->rows, time + 1, *near);
    return still_running(track, row_before(*near), time);
}

void track_gap_at(const Track *track, Time time, Time *from, Time *to)
{
    size_t next = series_find(&track->rows, time + 1);
    if (next < track->rows.count)
        *to = state_start(track, next);
    for (size_t row = row_before(next); row != NO_ROW && state_end(track, row) <= time;
         row = state_parent(track, row))
        *from = state_end(track, row);
}

void tracks_append(Tracks *tracks, Track *track)
{
    if (tracks->count == tracks->room) {
        tracks->room = tracks->room * 2 + 2;
        tracks->at = memory_resize(tracks->at, tracks->room, sizeof *tracks->at);
    }
    tracks->at[tracks->count++] = (TypedTrack){track->type, track};
}

void tracks_add(Tracks *tracks, Track *track)
{
    tracks_append(tracks, track);
    uint32_t slot = tracks->count - 1;
    for (; slot && tracks->at[slot - 1].type > track->type; slot--)
        tracks->at[slot] = tracks->at[slot - 1];
    tracks->at[slot] = (TypedTrack){track->type, track};
}
