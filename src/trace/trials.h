/* The columns of Trace.trials, one row for each injected fault, in file order. */
#pragma once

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

/* A number that is missing is -1. The row's bytes are the number of detector hits, each hit's
 * detector and source line, and then the trial's own lines if they cannot be read again. */
enum {
    TRIAL_OFFSET, /* of its first line in the file */
    TRIAL_LENGTH,
    TRIAL_PLACE,
    TRIAL_NUMBER,
    TRIAL_FLAGS,
    TRIAL_DETAIL, /* this and the following up to TRIAL_CODE are names */
    TRIAL_EXCEPTION,
    TRIAL_KERNEL,
    TRIAL_OPCODE,
    TRIAL_REGISTER,
    TRIAL_FATE,
    TRIAL_INSTRUCTION, /* its text, or its address */
    TRIAL_CODE,
    TRIAL_LATENCY, /* in nanoseconds; 0 is an immediate crash */
    TRIAL_BIT,
    TRIAL_COLUMNS,
};

/* TRIAL_FLAGS holds the outcome, these, and from TRIAL_RUN_SHIFT up the run within its file. */
enum { TRIAL_OUTCOME = 7, TRIAL_ASSERTED = 8, TRIAL_RUN_SHIFT = 4 };

/* What the path of a result file tells about all its trials. */
typedef struct Campaign {
    Name application, group, model;
} Campaign;

typedef enum { DETECTOR_LOOP = 1, DETECTOR_BRANCH = 2, DETECTOR_ASSIGN = 4 } DetectorKind;

/* A hit's detector is its number, shifted by this, plus its kind. */
enum { DETECTOR_SHIFT = 3 };
