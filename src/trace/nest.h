/* Turns entries and exits, in time order, into the nested states of a track. */
#pragma once

#include "trace/trace.h"

/* Keys of frames deeper than this are counted, so that a stray exit never walks a deep stack. */
enum { NEST_SHALLOW = 32 };

/* Rows that are not yet packed. */
typedef struct {
    size_t index, count, open;
    int64_t rows[BLOCK_ROWS][STATE_COLUMNS + 1];
    struct {
        size_t at, size;
    } extras[BLOCK_ROWS]; /* cleared when the block gets its first bytes */
    Buffer bytes;
} NestBlock;

typedef struct {
    int64_t *values;
    NestBlock *block;
    size_t row;
    uint32_t key;
    Time until; /* its known end; else INT64_MAX */
    Place place;
} Frame;

/* Whole blocks of closed states that are packed elsewhere. They join the track when it ends. */
typedef struct {
    size_t first, count;
    SeriesBlock *blocks;
    int64_t lift; /* levels by which their states have risen meanwhile */
} NestGap;

typedef struct {
    Track *track;
    ARRAY(Frame) stack;
    NestBlock *filling;
    ARRAY(NestBlock *) waiting, spare; /* blocks are packed once all their states are closed */
    ARRAY(NestGap) gaps;
    Arena gap_blocks;
    Dict deep_keys;
    Buffer scratch;
    bool too_deep;
} Nest;

/* One Nest can serve many tracks in turn. The track's rows are replaced. */
void nest_begin(Nest *nest, Track *track);
void nest_end(Nest *nest, Time end);
void nest_free(Nest *nest);

typedef struct {
    Time time;
    Name name;
    uint32_t key; /* what nest_leave finds it by */
    int64_t detail, flags;
    Text extras;
} Entry;

/* The rare steps of the inline functions that follow. */
void nest_start_block(Nest *nest);
void nest_pack_waiting(Nest *nest);
void nest_add_extras(NestBlock *block, size_t slot, Text more);

/* Returns the values of a new row in the block that is filling, for the caller to set. */
static inline int64_t *nest_add_row(Nest *nest, Text extras)
{
    if (RARELY(nest->track->rows.count % BLOCK_ROWS == 0))
        nest_start_block(nest);
    NestBlock *block = nest->filling;
    size_t slot = block->count++;
    nest->track->rows.count++;
    if (extras.size)
        nest_add_extras(block, slot, extras);
    return block->rows[slot];
}

__attribute__((always_inline)) static inline void nest_push(Nest *nest, const Entry *entry)
{
    Track *track = nest->track;
    size_t depth = nest->stack.count;
    if (RARELY(depth > DEPTH_LIMIT)) {
        nest->too_deep = true;
        return;
    }
    size_t row = track->rows.count;
    int64_t *values = nest_add_row(nest, entry->extras);
    NestBlock *block = nest->filling;
    values[STATE_START] = entry->time;
    values[STATE_NAME] = entry->name;
    values[STATE_DETAIL] = entry->detail;
    values[STATE_FLAGS] = entry->flags;
    values[STATE_DEPTH] = (int64_t)depth;
    values[STATE_UP] = depth ? (int64_t)(row - LAST(nest->stack).row) : 0;
    values[STATE_INNER] = values[STATE_EXIT] = 0;
    block->open++;
    /* A copy, or the whole entry would have to be put in memory for its address. */
    uint32_t key = entry->key;
    if (RARELY(depth >= NEST_SHALLOW))
        ++*dict_put(&nest->deep_keys, 0, KEY(key));
    if (RARELY(depth >= track->depths))
        track->depths = (uint32_t)depth + 1;
    *PUSH(nest->stack) = (Frame){values, block, row, entry->key, INT64_MAX, 0};
}

/* Takes the top frame off, once its row is complete. */
static inline void nest_release(Nest *nest)
{
    const Frame *frame = &nest->stack.at[--nest->stack.count];
    if (RARELY(nest->stack.count >= NEST_SHALLOW))
        --*dict_put(&nest->deep_keys, 0, KEY(frame->key));
    if (--frame->block->open == 0 && RARELY(frame->block != nest->filling))
        nest_pack_waiting(nest);
}

/* Closes the top frame, which must exist. */
static inline void nest_pop(Nest *nest, Time time, Text extras)
{
    Frame *frame = &LAST(nest->stack);
    Time span = time - frame->values[STATE_START];
    frame->values[STATE_SPAN] = span;
    frame->values[STATE_SIZE] = (int64_t)(nest->track->rows.count - frame->row - 1);
    if (nest->stack.count > 1)
        frame[-1].values[STATE_INNER] += span;
    if (extras.size)
        nest_add_extras(frame->block, frame->row % BLOCK_ROWS, extras);
    nest_release(nest);
}

static inline void nest_reset(Nest *nest, Time time)
{
    while (nest->stack.count)
        nest_pop(nest, time, TEXT(""));
}

/* Unwinds to the nearest frame with the key. Returns false, and does nothing, if there is none. */
bool nest_leave(Nest *nest, Time time, uint32_t key, int64_t site, Text extras);
/* Closes all frames as never left. */
void nest_abandon(Nest *nest, Time time);
/* A state whose end is known, or is INT64_MAX to last until the next begins. If it overlaps the
 * end of another, that one is cut short and the result is the later of their two places. */
Place nest_interval(Nest *nest, const Entry *entry, Time end, Place place);
void nest_note(Nest *nest, Time time, Name stray, int64_t detail);
/* If the state that was just set has that time and name, and no extra fields, gives it these and
 * returns true. */
bool nest_add_details(Nest *nest, Time time, Name name, Text extras);

/* For states that are nested already, and lie inside the top frame if there is one. */

/* `values` has all STATE_COLUMNS. */
void nest_add_closed(Nest *nest, const int64_t *values, Text extras);
/* Passes over so many blocks of rows, from the start of one. Any thread may put them into the
 * result, before nest_end. */
SeriesBlock *nest_leave_gap(Nest *nest, size_t count);
/* Takes in the time in the outermost of those states, and their number of levels. */
void nest_count_closed(Nest *nest, Time time, uint32_t height);
