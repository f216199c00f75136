#include "trace/overlap.h"

RowList overlap_stack(const Track *track, size_t top)
{
    if (top == NO_ROW)
        return (RowList){0};
    size_t count = state_depth(track, top) + 1;
    RowList stack = {.at = NEW_RAW(uint64_t, count), .count = count, .room = count};
    for (size_t row = top; count; row = state_parent(track, row))
        stack.at[--count] = row;
    return stack;
}

Overlap overlap_from_point(const Track *track, TrackPoint point, Window window)
{
    return (Overlap){.carried = overlap_stack(track, point.top),
                     .first = point.row,
                     .end = series_find(&track->rows, window_limit(window))};
}

Overlap overlap_of_intervals(const Track *track, Window window)
{
    return overlap_from_point(track, track_point(track, window.from, 0), window);
}

Overlap overlap_of_recorded(const Track *track, Window window)
{
    Overlap overlap = overlap_of_intervals(track, window);
    if (!track->longest)
        return overlap;
    size_t row =
        series_find(&track->rows, MAX(window.from, INT64_MIN + track->longest) - track->longest);
    while (overlap.carried.count && LAST(overlap.carried) >= row)
        overlap.carried.count--;
    for (; row < overlap.first; row++)
        if (state_start(track, row) + state_recorded_span(track, row) > window.from)
            *PUSH(overlap.carried) = row;
    return overlap;
}

Overlap overlap_of_events(const Track *track, Window window)
{
    return (Overlap){.first = series_find(&track->rows, window.from),
                     .end = series_find(&track->rows, window_limit(window))};
}

/* Messages are ordered by sending alone, so all are tried that the longest could have outlasted. */
Overlap overlap_of_messages(const Track *track, Window window)
{
    const Series *rows = &track->rows;
    Overlap overlap = overlap_of_events(track, window);
    Time earliest = MAX(window.from, INT64_MIN + track->longest) - track->longest;
    for (size_t row = series_find(rows, earliest); row < overlap.first; row++)
        if (series_get(rows, row, MESSAGE_SEND) + series_get(rows, row, MESSAGE_SPAN) >=
            window.from)
            *PUSH(overlap.carried) = row;
    return overlap;
}

void overlap_free(Overlap *overlap)
{
    free(overlap->carried.at);
}
