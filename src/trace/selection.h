/* Which lanes and which stretch of time. */
#pragma once

#include "trace/track.h"

typedef struct {
    Time from, to;
    bool closed; /* an instant at `to` belongs to it, as at the end of the trace */
} Window;

/* Rows that start before this time are in the window. */
static inline Time window_limit(Window window)
{
    return window.to + window.closed;
}

static inline bool window_overlaps(Window window, Time start, Time end)
{
    return start < window_limit(window) && (end > window.from || start >= window.from);
}

static inline Time window_clip(Window window, Time start, Time end)
{
    return MAX(MIN(end, window.to) - MAX(start, window.from), 0);
}

/* Where part `part` of `parts` equal ones begins. */
static inline Time window_part(Window window, size_t part, size_t parts)
{
    return window.from + (Time)((Wide)(window.to - window.from) * (Wide)part / (Wide)parts);
}

/* The part in which the time lies, for a time in the window. */
static inline size_t window_part_at(Window window, Time time, size_t parts)
{
    Wide length = MAX(window.to - window.from, 1);
    Wide part = (((Wide)time - window.from + 1) * (Wide)parts - 1) / length;
    return (size_t)CLAMP(part, 0, (Wide)parts - 1);
}

typedef struct {
    Ids lanes;    /* in the order in which they are shown */
    uint8_t *has; /* by lane id */
    bool all_lanes;
    Window window;
} Selection;

/* The same before the trace is known, for keeping only part of it. */
typedef struct {
    bool (*wants)(void *context, int32_t rank, Text name); /* NULL wants all */
    bool (*wants_rank)(void *context, int32_t rank);       /* some lane of it; NULL wants all */
    void *context;
    bool has_from, has_to;
    Quantity from, to;
} Keep;
