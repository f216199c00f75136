/* Turns entries and exits, in time order, into the nested states of a track. */
#pragma once

#include "trace/trace.h"

typedef struct NestBlock NestBlock;

typedef struct {
    int64_t *values;
    NestBlock *block;
    size_t row;
    uint32_t key;
    Time until; /* its known end; else INT64_MAX */
    Place place;
} Frame;

typedef struct {
    Track *track;
    ARRAY(Frame) stack;
    NestBlock *filling;
    ARRAY(NestBlock *) waiting, spare; /* blocks are packed once all their states are closed */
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

void nest_push(Nest *nest, const Entry *entry);
/* Closes the top frame, which must exist. */
void nest_pop(Nest *nest, Time time, Text extras);
void nest_reset(Nest *nest, Time time);
/* Unwinds to the nearest frame with the key. Returns false, and does nothing, if there is none. */
bool nest_leave(Nest *nest, Time time, uint32_t key, int64_t site);
/* Closes all frames as never left. */
void nest_abandon(Nest *nest, Time time);
/* A state whose end is known, or is INT64_MAX to last until the next begins. If it overlaps the
 * end of another, that one is cut short and the result is the later of their two places. */
Place nest_interval(Nest *nest, const Entry *entry, Time end, Place place);
void nest_note(Nest *nest, Time time, Name stray, int64_t detail);
/* If the entry repeats the state that was just set, which has no extra fields, gives it the entry's
 * and returns true. */
bool nest_add_details(Nest *nest, const Entry *entry);
