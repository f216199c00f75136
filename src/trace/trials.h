/* The columns of Trace.trials, one row for each run with a fault, in file order. */
#pragma once

#include "base/source.h"
#include "trace/trace.h"

typedef enum {
    OUTCOME_MASKED,
    OUTCOME_SDC,
    OUTCOME_CRASH,
    OUTCOME_HANG,
    OUTCOME_TRAP,
    OUTCOME_POTENTIAL_DUE,
    OUTCOME_NONE,
    OUTCOME_COUNT,
} Outcome;

/* What became of the wrong value. */
typedef enum { FATE_UNKNOWN, FATE_ACTIVATED, FATE_OVERWRITTEN, FATE_NOT_OBSERVED } Fate;

/* Sets of these are combinations of detectors. */
enum { DETECTOR_LOOP = 1, DETECTOR_BRANCH = 2, DETECTOR_ASSIGN = 4, DETECTOR_ALL = 7 };

/* A number that is missing is -1. The row's bytes are its hits, and then the trial's own lines if
 * they cannot be read again. */
enum {
    TRIAL_OFFSET, /* of its first line in the file */
    TRIAL_LENGTH,
    TRIAL_PLACE,
    TRIAL_NUMBER,
    TRIAL_FLAGS,
    TRIAL_REASON, /* this and the following up to TRIAL_CODE are names */
    TRIAL_EXCEPTION,
    TRIAL_KERNEL,
    TRIAL_OPCODE,
    TRIAL_REGISTER,
    TRIAL_INSTRUCTION, /* its text, or its address */
    TRIAL_CODE,
    TRIAL_LATENCY, /* in nanoseconds; 0 is an immediate crash */
    TRIAL_RUNTIME,
    TRIAL_BIT,
    TRIAL_COLUMNS,
};

/* What TRIAL_FLAGS holds. */
typedef union {
    struct {
        uint32_t outcome : 3;
        uint32_t asserted : 1;
        uint32_t fate : 2;
        uint32_t detectors : 3;
        uint32_t verdict : 14;       /* the injector's own number for the outcome, or 0 */
        uint32_t further_faults : 9; /* after the first, which the columns describe */
        uint32_t run;                /* within its file, from 1 */
    };
    int64_t packed;
} TrialFlags;

/* What holds for all the trials of one file. */
typedef struct Campaign {
    Name application, group, model, mode;
    bool several_faults; /* in some trial */
    bool debugged;       /* run under a debugger, which tells registers, latencies and traps */
    bool lines_kept;     /* in the rows, because the file cannot be read again */
} Campaign;

/* The reports of one detector from one source line, in one trial. */
typedef struct {
    uint64_t detector, kind, line, count;
} Hit;

typedef struct {
    const char *at;
    uint64_t left;
    Hit hit;
} Hits;

enum { MOST_TRIAL_BYTES = 1 << 20, MOST_FURTHER_FAULTS = 511 };

static inline TrialFlags trial_flags(const Trace *trace, size_t row)
{
    return (TrialFlags){.packed = series_get(&trace->trials, row, TRIAL_FLAGS)};
}

static inline bool trials_are_debugged(const Trace *trace)
{
    return trace->campaigns.count && trace->campaigns.at[0].debugged;
}

/* Comes before the first trial. */
void trials_begin(Trace *trace);
/* If not, the file's campaign has `lines_kept`. */
bool trials_can_be_read_again(const Source *source);
/* The bytes of a row, made in `scratch`. They hold the lines if `kept`, up to MOST_TRIAL_BYTES. */
Text trial_bytes(const Hit *hits, size_t hit_count, bool kept, Text lines, Buffer *scratch);

/* By detector and then line, for qsort. */
int hit_compare(const void *left, const void *right);
Hits trial_hits(const Trace *trace, size_t row);
/* Sets `hit` to the next one. */
bool hits_next(Hits *hits);
/* Appends the trial's part of the log, up to MOST_TRIAL_BYTES. */
USE_RESULT bool trial_lines(const Trace *trace, size_t row, Buffer *lines, Error *error);

/* All that outcome_text, fate_text and detectors_text give, between blanks. */
#define OUTCOME_WORDS "masked sdc crash hang trap potential_due none"
#define FATE_WORDS "activated overwritten not_observed"
#define DETECTOR_WORDS "loop branch assign loop+branch loop+assign branch+assign all"

const char *outcome_text(Outcome outcome);
/* Has the outcome's colour. */
Name outcome_name(const Trace *trace, Outcome outcome);
/* Whether the trace's injector can tell this outcome. */
bool outcome_is_possible(const Trace *trace, Outcome outcome);
const char *fate_text(Fate fate);
/* Such as "loop+branch". */
const char *detectors_text(unsigned detectors);
