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
    Time last_exit;
    unsigned exits; /* a bit for each Operation that has been a plain exit */
    bool is_final;  /* it cannot be turned back */
    Series hidden;  /* the changes that cannot be told from the states; see direct.c */
} DirectNest;

/* Sets draft->direct, if its type and the input allow. */
void direct_begin(Builder *builder, Draft *draft);

static inline bool direct_is_exit(Operation operation)
{
    return operation == OP_POP || operation == OP_LEAVE;
}

/* Whether the change only ends the innermost state, which has that name. */
static inline bool direct_is_plain_exit(const int64_t *raw, size_t extra_bytes, Name innermost)
{
    return raw_operation(raw) == OP_POP
               ? !extra_bytes
               : raw_operation(raw) == OP_LEAVE && (Name)raw[RAW_VALUE] == innermost;
}

/* For the two functions that follow. */
void direct_hide(Draft *draft, const int64_t *raw);
void direct_play_unusual(Draft *draft, const int64_t *raw, Text extras, Problems *problems);

/* Comes before the set is played. */
static inline void direct_note_set(Draft *draft, const int64_t *raw)
{
    if (RARELY(raw[RAW_TIME] == draft->direct->last_exit))
        direct_hide(draft, raw);
}

/* The change must not be earlier than draft->latest. */
__attribute__((always_inline)) static inline void direct_add(Draft *draft, const int64_t *raw,
                                                             Text extras, Problems *problems)
{
    DirectNest *direct = draft->direct;
    Nest *nest = &direct->nest;
    Operation operation = raw_operation(raw);
    if (operation == OP_PUSH) {
        Entry entry = replay_entry(raw, extras);
        nest_push(nest, &entry);
    } else if (operation == OP_SET) {
        direct_note_set(draft, raw);
        replay_set(&direct->replay, replay_entry(raw, extras));
    } else if (nest->stack.count && direct_is_plain_exit(raw, extras.size, LAST(nest->stack).key)) {
        LAST(nest->stack).values[STATE_EXIT] = operation == OP_LEAVE ? raw[RAW_DETAIL] : 0;
        nest_pop(nest, raw[RAW_TIME], extras);
        direct->last_exit = raw[RAW_TIME];
        direct->exits |= 1U << operation;
    } else {
        direct_play_unusual(draft, raw, extras, problems);
    }
    draft->latest = raw[RAW_TIME];
    draft->track->size++;
}

/* Turns the states back into changes and clears draft->direct, or gives up and returns false.
 * The gaps of its nest must have been filled. */
bool direct_undo(Builder *builder, Draft *draft);
/* Fails the load in such a way that it is tried again. */
void direct_give_up(Builder *builder);
/* Returns false if the states nest too deeply. */
bool direct_end(Builder *builder, Draft *draft);
/* Ends it early, for a track that gets no more changes, unless a state is still open. */
void direct_close(Builder *builder, Draft *draft);
/* For a load that failed. */
void direct_discard(Draft *draft);
