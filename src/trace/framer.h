/* What one thread needs to make states from events: their names, and what comes with them. */
#pragma once

#include "trace/events.h"
#include "trace/nest.h"

enum { MOST_CALLERS = 100, RECENT_NAMES = 1024 };
enum { RECENT_STACKS = 4096, RECENT_STACK_WORDS = 3, RECENT_STACK_LEVELS = 8 };

/* What a list of event types holds for the framer. */
typedef struct {
    uint8_t making; /* how many of its events make states, up to 255 */
    /* Those that tell of a call that begins with it lie between these places; else both are 0. */
    uint32_t context_from, context_to;
} Shape;

typedef struct {
    Name name;
    uint32_t site;
} Named;

typedef struct {
    uint64_t value;
    uint32_t space; /* plus one, so that 0 is an empty slot */
    Named named;
} RecentName;

/* What a row's events of context came to, which are the same at each call from one place. */
typedef struct {
    uint64_t bytes[RECENT_STACK_WORDS];
    int64_t entered;
    uint32_t shape; /* plus one, so that 0 is an empty slot */
    uint32_t site, levels;
    Named at[RECENT_STACK_LEVELS];
} RecentStack;

typedef struct {
    const Trace *trace;
    Work *work;
    pthread_mutex_t *naming; /* guards new names */
    const Shape *shapes;     /* by list */
    const uint8_t *feeds;    /* by type: whether its events make states */
    bool of_stack;           /* the states are the function stack */
    Nest nest;
    Dict names; /* a cache, and `recent` a quicker one before it */
    RecentName recent[RECENT_NAMES];
    RecentStack *stacks; /* RECENT_STACKS of them, once one is needed */
} Framer;

/* A row of a track of events. */
typedef struct {
    const Track *track;
    size_t index;
    int64_t shape;
    Time time;
    Text bytes;
    bool ends_instant; /* the next row is known to be later */
    Text context;      /* from framer_context_bytes; or nowhere, if that has not been asked */
} EventRow;

/* The row must be among those that are unpacked. */
static inline EventRow framer_row(const EventRows *rows, size_t row)
{
    size_t slot = row % BLOCK_ROWS;
    return (EventRow){rows->track,
                      row,
                      rows->shapes[slot],
                      rows->times[slot],
                      event_rows_bytes(rows, slot),
                      slot + 1 < rows->count && rows->times[slot + 1] > rows->times[slot]};
}

/* The part of a row's bytes that has its events of context. */
static inline Text framer_context_bytes(const Framer *framer, int64_t shape, Text bytes)
{
    Shape places = framer->shapes[shape];
    const char *start = varints_skip(bytes.at, places.context_from);
    return text_between(start, varints_skip(start, places.context_to - places.context_from));
}

/* The same for all rows that are unpacked. Each value's place depends on the one before, so this is
 * several times as fast as taking the rows one by one between other work. */
void framer_find_contexts(const Framer *framer, const EventRows *rows, Text contexts[BLOCK_ROWS]);

/* A snapshot of a stack. Level 1 is the innermost, and a level may be missing. */
typedef struct {
    size_t levels;
    Named at[MOST_CALLERS + 1];
} Snapshot;

/* What the other events of an instant say about a call that begins then. */
typedef struct {
    int64_t entered; /* the number of the call's type */
    int64_t collective;
    uint64_t sent, received;
    uint32_t site;
    Snapshot callers;
} Context;

/* The slow path of framer_name. */
Named framer_find_name(Framer *framer, const Events *events, uint32_t space);

/* The name of the current event's value. `as_frame` asks for what it stands for in a stack. */
static inline Named framer_name(Framer *framer, const Events *events, bool as_frame)
{
    uint32_t space = 4 * events->type + 2U * events->negative + as_frame;
    if (events->text.at)
        return framer_find_name(framer, events, space);
    RecentName *slot = &framer->recent[(events->value + 41 * (uint64_t)space) % RECENT_NAMES];
    if (RARELY(slot->value != events->value || slot->space != space + 1))
        *slot = (RecentName){events->value, space + 1, framer_find_name(framer, events, space)};
    return slot->named;
}

/* Enters the current event, which is a function or else its line, at its type's level. */
static inline void framer_add_level(Framer *framer, const Events *events, bool is_line,
                                    Snapshot *snapshot)
{
    size_t level = (size_t)trace_type(framer->trace, events->type)->caller_depth;
    if (level > MOST_CALLERS)
        return;
    while (snapshot->levels < level)
        snapshot->at[++snapshot->levels] = (Named){0};
    Named named = framer_name(framer, events, true);
    if (is_line)
        snapshot->at[level].site = named.site;
    else
        snapshot->at[level].name = named.name;
}

/* For the entry that is the current event of `entry`, which lies in that row. */
void framer_context(Framer *framer, const EventRow *row, const Events *entry, Context *context);
void framer_free(Framer *framer);
