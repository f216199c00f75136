/* The rows of the stack view. A lane's items are its calls and the notes between them, in the order
 * in which they happened. */
#pragma once

#include "views/view.h"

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

typedef struct {
    Text source_root;
    size_t streams;
    Repeats *repeats; /* by stream, in the order of their rows */
} Stack;

StackItem stack_item(const Track *track, uint64_t item);
uint64_t stack_item_of_call(const Track *track, size_t row);
/* How many items are earlier than the time. */
uint64_t stack_items_before(const Track *track, Time time);
Time stack_self_time(const Track *track, size_t row);

/* Hides rows as --elide, --depth, --fold, --unfold and --collapse say. */
USE_RESULT bool stack_fold(Scope *scope, Table *table);
/* Takes --elide as a flag for each name; NULL if it is not given. */
uint8_t *stack_elided(const Scope *scope);

extern const Outline STACK_OUTLINE;
