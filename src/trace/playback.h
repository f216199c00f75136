/* Plays all of a track's states in time order. For a pass over a whole track, that is several times
 * as fast as searching. */
#pragma once

#include "trace/track.h"

typedef struct {
    Time end;
    Name name;
    uint32_t detail;
} Playing;

typedef struct {
    const Track *track;
    Time now;
    size_t next;            /* the first row that has not begun */
    Time next_start;        /* or INT64_MAX */
    ARRAY(Playing) playing; /* outermost first */
    int64_t columns[STATE_DETAIL + 1][BLOCK_ROWS];
} Playback;

/* The track may be NULL. */
void playback_begin(Playback *playback, const Track *track, Time now);
void playback_end(Playback *playback);
/* The rare step of playback_take. */
void playback_load(Playback *playback);

static inline void playback_leave(Playback *playback, Time time)
{
    while (playback->playing.count && LAST(playback->playing).end <= time)
        playback->playing.count--;
}

/* Begins the next state if it is due, and returns it until the next call; or else NULL. */
static inline const Playing *playback_take(Playback *playback)
{
    Time start = playback->next_start;
    if (start > playback->now)
        return NULL;
    size_t slot = playback->next++ % BLOCK_ROWS;
    playback_leave(playback, start);
    Playing *state = PUSH(playback->playing);
    *state = (Playing){start + playback->columns[STATE_SPAN][slot],
                       (Name)playback->columns[STATE_NAME][slot],
                       (uint32_t)playback->columns[STATE_DETAIL][slot]};
    if (RARELY(slot + 1 == BLOCK_ROWS || playback->next == playback->track->rows.count))
        playback_load(playback);
    else
        playback->next_start = playback->columns[STATE_START][slot + 1];
    return state;
}

/* Moves on to the time, and leaves the states that begin just then to be taken. */
static inline void playback_skip(Playback *playback, Time time)
{
    playback->now = time;
    while (playback->next_start < time)
        playback_take(playback);
}

/* Moves on for as long as the innermost state stays the same, but not beyond the limit. Returns
 * that state, which has no name if there is none. */
static inline Playing playback_step(Playback *playback, Time limit)
{
    while (playback_take(playback))
        continue;
    playback_leave(playback, playback->now);
    Playing state = playback->playing.count ? LAST(playback->playing) : (Playing){INT64_MAX};
    playback->now = MIN(MIN(state.end, playback->next_start), limit);
    return state;
}
