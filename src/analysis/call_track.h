/* A lane's MPI calls, which may share their track with its other functions, and what has been
 * found to belong to each. */
#pragma once

#include "trace/trace.h"

enum {
    CALL_SENDS = 1,
    CALL_SENDS_MORE = 2, /* than one message */
    CALL_POSTS = 4,      /* the receive of a message */
    CALL_RECEIVES = 8,   /* completes one */
    CALL_MATCHED = 16,   /* a collective whose partners are known */
};

typedef struct {
    const Track *track; /* NULL if it makes none */
    size_t *nearest;    /* in a deep track: by row, the innermost MPI call that is or holds it */
    _Atomic uint8_t *marks; /* by row */
    uint32_t roles;         /* a bit for each that it has */
    uint64_t posted_receives;
    _Atomic uint64_t completed_receives; /* by waits and tests */
} CallTrack;

typedef struct {
    Time entry, exit;
    size_t row;
    Name name;
    Role role; /* ROLE_NONE if there is no call */
} Call;

/* A stop leaves it incomplete, but fit to be freed. */
void call_track_open(CallTrack *calls, const Trace *trace, const Track *track, Work *work);
void call_track_free(CallTrack *calls);

static inline bool call_track_has(const CallTrack *calls, Role role)
{
    return calls->roles >> role & 1;
}

static inline unsigned call_marks(const CallTrack *calls, size_t row)
{
    return atomic_load_explicit(&calls->marks[row], memory_order_relaxed);
}

/* Returns whether the call had that mark before. Any thread may do this. */
static inline bool call_mark(const CallTrack *calls, size_t row, uint8_t mark)
{
    return atomic_fetch_or_explicit(&calls->marks[row], mark, memory_order_relaxed) & mark;
}

static inline Call call_none(Time time)
{
    return (Call){time, time, NO_ROW, NO_NAME, ROLE_NONE};
}

static inline Call call_at(const Trace *trace, const Track *track, size_t row)
{
    Name name = state_name(track, row);
    Time entry = state_start(track, row);
    Role role = trace_role(trace, name);
    return (Call){entry, entry + series_get(&track->rows, row, STATE_SPAN), row, name,
                  role >= ROLE_MPI ? role : ROLE_NONE};
}

static inline size_t call_skip_functions(const CallTrack *calls, size_t row)
{
    return calls->nearest && row != NO_ROW ? calls->nearest[row] : row;
}

/* The call that began before the time and lasts at least until then. `after` is the first row that
 * begins at or after the time. */
static inline Call call_reaching(const Trace *trace, const CallTrack *calls, size_t after,
                                 Time time)
{
    for (size_t row = call_skip_functions(calls, after ? after - 1 : NO_ROW); row != NO_ROW;
         row = call_skip_functions(calls, state_parent(calls->track, row))) {
        Call call = call_at(trace, calls->track, row);
        if (call.role && call.exit >= time)
            return call;
    }
    return call_none(time);
}

/* The call that starts a transfer at that time. Several may begin then, the first taking no time.
 * `near` is a row to search from, and is left at the time. */
static inline Call call_starting(const Trace *trace, const CallTrack *calls, size_t *near,
                                 Time time, bool (*fits)(Role))
{
    enum { MOST_AT_ONCE = 8 };
    const Track *track = calls->track;
    if (!track)
        return call_none(time);
    *near = series_find_near(&track->rows, time, *near);
    for (size_t row = *near;
         row < MIN(track->rows.count, *near + MOST_AT_ONCE) && state_start(track, row) == time;
         row++)
        if (fits(trace_role(trace, state_name(track, row))))
            return call_at(trace, track, row);
    Call around = call_reaching(trace, calls, *near, time);
    return fits(around.role) ? around : call_none(time);
}

/* Reads the rows' names in order, a block at a time. */
typedef struct {
    int64_t names[BLOCK_ROWS];
} NameBlock;

static inline Name call_next_name(NameBlock *block, const Track *track, size_t row)
{
    if (row % BLOCK_ROWS == 0)
        series_unpack(&track->rows, row / BLOCK_ROWS, STATE_NAME, block->names);
    return (Name)block->names[row % BLOCK_ROWS];
}
