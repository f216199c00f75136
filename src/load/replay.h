/* Plays a track's changes in time order, to get its states or its counter's steps. */
#pragma once

#include "load/builder.h"
#include "trace/nest.h"

typedef struct Replay {
    const Builder *builder;
    const Lane *lane;
    Track *track;
    Nest *nest;
    Problems *problems;
    Twice written_twice; /* as in its type */
    int64_t notes;
    bool lacks_place; /* a problem was found in a change whose line is not known; see direct.h */
} Replay;

static inline Entry replay_entry(const int64_t *raw, Text extras)
{
    return (Entry){raw[RAW_TIME], (Name)raw[RAW_VALUE], (Name)raw[RAW_VALUE], raw[RAW_DETAIL], 0,
                   extras};
}

__attribute__((always_inline)) static inline void replay_set(Replay *replay, Entry entry)
{
    Nest *nest = replay->nest;
    if (replay->written_twice == (entry.extras.size ? TWICE_WITH_DETAILS : TWICE_ALIKE) &&
        nest_add_details(nest, entry.time, entry.name, entry.extras))
        return;
    nest_reset(nest, entry.time);
    entry.flags = FLAG_SET;
    nest_push(nest, &entry);
}

static inline void replay_change(Replay *replay, const int64_t *raw, const Entry *entry)
{
    Nest *nest = replay->nest;
    Operation operation = raw_operation(raw);
    if (operation == OP_SET) {
        replay_set(replay, *entry);
    } else if (operation == OP_PUSH) {
        nest_push(nest, entry);
    } else if (operation == OP_POP && nest->stack.count) {
        nest_pop(nest, entry->time, entry->extras);
    } else if (operation == OP_POP) {
        replay->lacks_place |= raw[RAW_SPAN] == NO_PLACE;
        problems_add(replay->problems, PROBLEM_EMPTY_POP, (Place)raw[RAW_SPAN],
                     "a pop with no state to close; ignored");
    } else if (operation == OP_RESET) {
        nest_reset(nest, entry->time);
    } else if (operation == OP_NOTE) {
        nest_note(nest, entry->time, NO_NAME, replay->notes++);
    } else if (!nest_leave(nest, entry->time, entry->key, entry->detail, entry->extras)) {
        nest_note(nest, entry->time, entry->name, MAX(entry->detail, 0));
    }
}

/* Both replace the track's sealed and ordered rows. */
void replay_states(Replay *replay, SeriesReader *reader);
void replay_counter(Replay *replay, SeriesReader *reader);
