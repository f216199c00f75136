/* The columns of Trace.samples, one row for each memory reading, in file order. */
#pragma once

#include "trace/trace.h"

/* A number that is missing is -1. The row's bytes are extra fields. */
enum {
    SAMPLE_TIME, /* the sum of the rank's intervals so far */
    SAMPLE_INTERVAL,
    SAMPLE_LANE,
    SAMPLE_NUMBER,
    SAMPLE_LABEL,
    SAMPLE_RSS,
    SAMPLE_HWM,
    SAMPLE_COLUMNS,
};

/* Which of Trace.extra_fields names those fields. */
#define SAMPLE_FIELDS KIND_EVENT

/* Trace.memory has one of these for each lane. */
typedef struct RankMemory {
    int64_t samples;
    Time elapsed;
    bool finished;
} RankMemory;
