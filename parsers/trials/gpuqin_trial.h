/* Makes trials of the lines of a GPU-Qin log, taken in order. */
#pragma once

#include "load/batch.h"
#include "parsers/trials/gpuqin_line.h"

/* A line that says something, with its texts as the worker's own names. */
typedef struct {
    QinLineKind kind;
    uint32_t line, offset; /* in the block */
    uint32_t records;      /* begun in the block so far */
    int64_t trial, value, other;
    Name target, text, opcode;
    Name exception; /* the trace's name for it */
} QinStatement;

typedef struct {
    int64_t values[TRIAL_COLUMNS];
    TrialFlags flags;
    int64_t new_value, old_value;
    size_t last_reply, reply_before; /* where the hits of each begin */
    uint64_t record;                 /* of the last hit */
} QinTrial;

/* The trial that is being made, and what the lines before it have left. */
typedef struct {
    QinTrial trial;
    bool open;
    bool keeps_lines;
    Name immediate;   /* the reason for a crash with no latency */
    uint64_t records; /* of the earlier blocks */
    ARRAY(Hit) hits;
    Buffer lines, scratch;
} QinTrials;

/* Whether the statement opens a trial when the one of that number is open. */
static inline bool qin_statement_opens(const QinStatement *statement, int64_t open_number)
{
    return statement->kind == QIN_START ||
           (statement->trial >= 0 && statement->trial != open_number);
}

/* The run of a trial that follows `last`. A number that does not rise opens a new run. */
static inline uint32_t qin_next_run(const QinTrial *last, int64_t number)
{
    return last->flags.run + (!last->flags.run || number <= last->values[TRIAL_NUMBER]);
}

/* Trials that end are added to the batch's rows. `names` gives the trace's name for each local one.
 */
void qin_trials_add(QinTrials *trials, Batch *batch, const QinStatement *from,
                    const QinStatement *to, const Name *names);
/* Keeps the open trial's lines in this block, up to `to`, if they cannot be read again. */
void qin_trials_keep_lines(QinTrials *trials, const SourceBlock *block, size_t to);
/* Ends the open trial, if any, at that offset in the file. Its number and run are remembered. */
void qin_trials_close(QinTrials *trials, Batch *batch, uint64_t end);
void qin_trials_free(QinTrials *trials);
