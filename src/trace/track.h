/* The records of one type on one lane, in time order. */
#pragma once

#include "trace/names.h"
#include "trace/series.h"

typedef uint32_t LaneId;
typedef uint32_t TypeId;
#define NO_LANE UINT32_MAX
#define NO_TYPE UINT32_MAX
#define NO_ROW SIZE_MAX

enum { DEPTH_LIMIT = 65535 };

/* States stand in the order in which they begin, so a state is followed by all that it holds.
 * A track without nesting has only the first FLAT_COLUMNS. The bytes are extra fields. */
enum {
    STATE_START,
    STATE_SPAN,
    STATE_NAME,
    STATE_DETAIL, /* see Type.detail */
    STATE_FLAGS,
    FLAT_COLUMNS,
    STATE_DEPTH = FLAT_COLUMNS,
    STATE_UP,    /* rows back to the parent, or 0 */
    STATE_SIZE,  /* rows inside it */
    STATE_INNER, /* time in its children, not yet scaled */
    STATE_EXIT,  /* the site that left it, or see state_collective; with FLAG_CUT, the time cut off
                    its end */
    STATE_COLUMNS,
};

typedef enum { STATUS_CLOSED, STATUS_OPEN, STATUS_UNCLOSED, STATUS_STRAY, STATUS_SAMPLED } Status;

enum {
    FLAG_STATUS = 7,
    FLAG_TWICE = 8,    /* the file sets it twice: bare, and then with any extra fields */
    FLAG_CUT = 16,     /* a later state overlaps its end */
    FLAG_SAMPLED = 32, /* known only from a snapshot of the callers */
    FLAG_SET = 64,     /* never left because nothing replaced it, which is no sign of a hang */
    FLAG_BITS = 8,     /* a united track has the lane of the state above so many */
};

/* One row holds the events of one line. The bytes are their values, then any extra fields. */
enum {
    EVENT_TIME,
    EVENT_SURPLUS, /* events in earlier rows, less the number of those rows */
    EVENT_SHAPE,   /* a list: for each event, twice its type, plus one if its value is negative */
    EVENT_DETAIL,
    EVENT_MORE, /* events in this row, less one */
};

enum { COUNTER_START, COUNTER_SPAN, COUNTER_VALUE, COUNTER_NEGATIVE };

/* Messages stand on the sender's lane. The bytes are the key, then any extra fields. */
enum {
    MESSAGE_SEND,
    MESSAGE_SPAN,
    MESSAGE_ASKED_SEND,    /* the logical send, less the physical one */
    MESSAGE_ASKED_RECEIVE, /* the logical receive, less the physical one */
    MESSAGE_TIMES,
    MESSAGE_TO = MESSAGE_TIMES,
    MESSAGE_NAME,
    MESSAGE_BYTES,
    MESSAGE_TAG,
    MESSAGE_FLAGS,
    MESSAGE_FROM_DETAIL, /* the CPU, or the lane that holds the link */
    MESSAGE_TO_DETAIL,
    MESSAGE_COLUMNS,
};

enum { HAS_BYTES = 1, HAS_TAG = 2, HAS_LOGICAL = 4, HAS_HOLDER = 8 };

/* What stands between the calls of a log: other lines, and exits that have no entry. */
enum {
    NOTE_TIME,
    NOTE_BEFORE, /* states that begin before it */
    NOTE_INSIDE, /* one more than the row of the innermost state around it */
    NOTE_NAME,   /* of a stray exit; else NO_NAME */
    NOTE_DETAIL, /* the site of a stray exit; else the row in the lane's events */
    NOTE_COLUMNS,
};

typedef struct Track {
    LaneId lane;
    TypeId type;
    uint64_t size; /* of events, which may be more than the rows; while loading, of changes too */
    Series rows;

    uint32_t depths;        /* levels of nesting */
    uint32_t trimmed_roles; /* if only a window was kept: a bit for each role in the whole */
    Time longest;           /* message; or state with FLAG_CUT, if such states keep their length */
    size_t last_open;       /* the innermost state that was never left, or NO_ROW */
    Series *notes;
    uint32_t level; /* 0, or in a track of the states at one depth, that depth plus one */
} Track;

Track *track_new(Pool *pool, LaneId lane, TypeId type, int columns, int timed);
void track_free_notes(Track *track);
void track_free(Track *track);

typedef ARRAY(Track *) TrackList;

typedef struct {
    TypeId type;
    Track *track;
} TypedTrack;

typedef struct {
    TypedTrack *at; /* by type */
    uint32_t count, room;
} Tracks;

static inline Track *tracks_find(const Tracks *tracks, TypeId type)
{
    const TypedTrack *found = tracks->at;
    for (uint32_t left = tracks->count; left > 1; left -= left / 2)
        found += found[left / 2].type <= type ? left / 2 : 0;
    return tracks->count && found->type == type ? found->track : NULL;
}

/* The caller sees to the order. */
void tracks_append(Tracks *tracks, Track *track);
/* Keeps the order, by moving those of a later type. */
void tracks_add(Tracks *tracks, Track *track);

static inline Time state_start(const Track *track, size_t row)
{
    return series_get(&track->rows, row, STATE_START);
}

static inline Time state_end(const Track *track, size_t row)
{
    return state_start(track, row) + series_get(&track->rows, row, STATE_SPAN);
}

static inline Name state_name(const Track *track, size_t row)
{
    return (Name)series_get(&track->rows, row, STATE_NAME);
}

static inline int64_t state_flags(const Track *track, size_t row)
{
    return series_get(&track->rows, row, STATE_FLAGS);
}

static inline Status state_status(const Track *track, size_t row)
{
    return (Status)(state_flags(track, row) & FLAG_STATUS);
}

static inline size_t state_depth(const Track *track, size_t row)
{
    return (size_t)series_get(&track->rows, row, STATE_DEPTH);
}

/* The row after all that this one holds. */
static inline size_t state_after(const Track *track, size_t row)
{
    return row + 1 + (size_t)series_get(&track->rows, row, STATE_SIZE);
}

/* As the file has it, even where a later state overlaps the end. */
Time state_recorded_span(const Track *track, size_t row);
size_t state_parent(const Track *track, size_t row);
/* The row itself unless it is unclosed, else its parent. */
size_t state_or_parent(const Track *track, size_t row);

/* Where a time falls among the states or counter steps of a track. */
typedef struct {
    Time time;
    size_t row; /* the first that starts at or after it */
    size_t top; /* the innermost that starts before it and ends after it, or NO_ROW */
} TrackPoint;

/* It is quick if `near` is close to the result, as the row of an earlier point may be. */
TrackPoint track_point(const Track *track, Time time, size_t near);
/* The same from a point that is no later. It passes only the states that have ended since. */
TrackPoint track_point_after(const Track *track, Time time, TrackPoint earlier);
/* The innermost row that covers the time, or NO_ROW. */
size_t track_at(const Track *track, Time time);
/* The same, searching from the row `near`, which it moves to the time. */
size_t track_at_near(const Track *track, Time time, size_t *near);
/* For a time that no row covers: narrows `from` and `to` to the rows on either side of it. */
void track_gap_at(const Track *track, Time time, Time *from, Time *to);
