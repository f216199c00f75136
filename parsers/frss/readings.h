/* What the lines of one block say, before the block is in order. */
#pragma once

#include "load/batch.h"
#include "parsers/frss/layouts.h"
#include "parsers/frss/pattern.h"
#include "parsers/local_names.h"

/* A number that is missing is -1. */
typedef struct {
    int64_t values[FRSS_DT + 1];
    int32_t rank;
    uint32_t line, extra_count;
    Name label;
    bool final, reported; /* the latter as a problem */
    /* These depend on earlier blocks. The lane is NO_LANE if it is not kept. */
    LaneId lane;
    Time time;
    int64_t number;
} Reading;

typedef struct {
    Name key;
    uint32_t list; /* of that one name, in the trace */
    Text value;
} Extra;

/* There is one for each worker. */
typedef struct {
    LocalNames names;
    Name label; /* of the last reading */
    Layouts layouts;
    ARRAY(Reading) list;
    ARRAY(Extra) extras;      /* of one reading after another */
    int64_t peaks[FRSS_KEYS]; /* of the nodes, in all blocks */
    Buffer bytes;
    char apart[64];
} Readings;

/* Replaces the readings with those of the batch's block. */
void readings_parse(Readings *readings, const FrssPattern *pattern, Batch *batch);
void readings_free(Readings *readings);
