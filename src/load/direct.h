/* Nests states directly as they are read, which saves storing their changes first.
 *
 * That works while the changes come in time order. When one is late, its track is turned back into
 * changes, to be sorted and nested at the end like any other. The nested states do not hold all
 * that the changes said: not their lines, for one. Where that matters, or a later line alters the
 * states, the builder fails with `must_read_again`, and the input is read once more without this.
 */
#pragma once

#include "load/replay.h"

typedef struct DirectNest {
    Replay replay;
    Nest nest;
    Time last_pop;
    bool is_final; /* it cannot be turned back */
    Series hidden; /* the changes that cannot be told from the states; see direct.c */
} DirectNest;

/* Sets draft->direct, if its type and the input allow. */
void direct_begin(Builder *builder, Draft *draft);
/* For direct_add. */
void direct_note_unusual(Draft *draft, const int64_t *raw);

/* The change must not be earlier than draft->latest. */
static inline void direct_add(Draft *draft, const int64_t *raw, Text extras, Problems *problems)
{
    DirectNest *direct = draft->direct;
    Entry entry = replay_entry(raw, extras);
    Operation operation = raw_operation(raw);
    if (operation == OP_PUSH) {
        nest_push(&direct->nest, &entry);
    } else if (operation == OP_POP && !RARELY(extras.size || !direct->nest.stack.count)) {
        nest_pop(&direct->nest, entry.time, extras);
        direct->last_pop = entry.time;
    } else {
        if (RARELY(operation != OP_SET || entry.time == direct->last_pop))
            direct_note_unusual(draft, raw);
        direct->replay.problems = problems;
        replay_change(&direct->replay, raw, &entry);
    }
    draft->latest = entry.time;
    draft->track->size++;
}

/* Turns the states back into changes and clears draft->direct, or gives up and returns false. */
bool direct_undo(Builder *builder, Draft *draft);
/* Fails the load in such a way that it is tried again. */
void direct_give_up(Builder *builder);
/* Returns false if the states nest too deeply. */
bool direct_end(Builder *builder, Draft *draft);
/* For a load that failed. */
void direct_discard(Draft *draft);
