/* The rows of the stack view. A lane's items are its calls and the notes between them, in the order
 * in which they happened. */
#pragma once

#include "trace/track.h"

typedef struct {
    size_t row;
    bool is_note; /* then `row` is in the track's notes */
} StackItem;

/* Identical calls in a row, shown as their first. */
typedef struct {
    size_t row, last;
    uint64_t count;
    Time total, self;
} Repeat;

typedef ARRAY(Repeat) Repeats;

/* What a stack table owns. */
typedef struct {
    Text source_root;
    size_t partitions;
    Repeats *repeats; /* by partition, in the order of their rows */
} Stack;

StackItem stack_item(const Track *track, uint64_t item);
uint64_t stack_item_of_call(const Track *track, size_t row);
size_t stack_notes_before(const Track *track, uint64_t item);
/* How many items are earlier than the time. */
uint64_t stack_items_before(const Track *track, Time time);
Time stack_self_time(const Track *track, size_t row);
