/* What the unit tests and the fuzzers share: seeded choices, and traces and views in memory. */
#pragma once

#include "export/export.h"
#include "parsers/input/load.h"
#include "views/views.h"

typedef struct {
    uint64_t state;
} Dice;

static inline uint64_t dice_bits(Dice *dice)
{
    return hash_mix(hash_mix(++dice->state, 1), 2);
}

/* From 0 to `sides` - 1. */
static inline size_t dice_roll(Dice *dice, size_t sides)
{
    /* NOLINTNEXTLINE(*DivideZero): the analyzer goes on past a failed assertion */
    return dice_bits(dice) % sides;
}

#define PICK(dice, array) ((array)[dice_roll(dice, COUNT(array))])

/* A file that lives in memory. */
typedef struct {
    int file;
    char path[32];
} MemoryFile;

MemoryFile memory_file(Text contents);
/* The caller frees the buffer. */
Buffer fixture_read(const char *path);

/* Form feeds part a Paraver trace from its .pcf and .row. `only` is what --only keeps, or NULL. */
Trace *fixture_load(Text text, LoadOptions options, const RequestText *only, Work *work,
                    Error *error);

/* The bytes of its index file. It frees the trace, and the caller frees the buffer. */
Buffer fixture_index(Trace *trace, Work *work);
Trace *fixture_open_index(Text bytes, size_t checked_whole, Work *work, Error *error);

/* Each appends what the command would print, and returns whether it succeeded. */
bool fixture_export(Scope scope, RequestText request, const View *view, const char *format,
                    Buffer *into);
bool fixture_write(Scope scope, RequestText request, const Writer *writer, Buffer *into);

/* The views that tests name in their tables. */
extern const View CALLS_VIEW, COUNTERS_VIEW, CRASHES_VIEW, DIFF_VIEW, EFFICIENCY_VIEW, EVENTS_VIEW,
    ITERATIONS_VIEW, HISTOGRAM_VIEW, MATRIX_VIEW, MEMORY_VIEW, MESSAGES_VIEW, PATH_VIEW,
    PROBLEMS_VIEW, PROFILE_VIEW, STACK_VIEW, STATES_VIEW, SUMMARY_VIEW, TIMELINE_VIEW, TRIALS_VIEW,
    WAITS_VIEW, WHERE_VIEW;
